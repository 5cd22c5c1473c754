about: The WAL refuses a block four times. The receiver stops, and its successor reads the block from Kafka again.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal]
faults:
  - {do: fail, on: wal, at: 5500ms, for: 2s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 1}
