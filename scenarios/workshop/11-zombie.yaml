about: A receiver freezes on its disk, loses its partition, and wakes up with records in hand.
topics: {orders: 2}
traffic:
  - {records: 10, partition: 1, at: 6s}
  - {records: 10, partition: 1, at: 8s}
config: {receivers: 2}
consumers: [receiver-wal]
faults:
  - {do: slow, before: wal, on: wal, by: 3s}
  - {do: add-partitions, at: 7s, to: 3}
expect:
  receiver-wal: {lost: 0, duplicated: 10, findings: [behind, non-owner, rewind]}
