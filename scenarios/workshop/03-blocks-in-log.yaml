about: The same crash with and without a write-ahead log.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
config:
  auto.commit.interval.ms: 4000
consumers: [receiver, receiver-wal]
faults:
  - {do: kill, at: 9s}
expect:
  receiver: {lost: 10, duplicated: 0}
  receiver-wal: {lost: 0, duplicated: 11}
