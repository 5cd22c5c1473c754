about: Markers and aborted records are passed over.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 15, transaction: commit}
  - {topic: orders, records: 8, transaction: abort}
  - {topic: orders, records: 19}
config:
  batch.interval: 1s
  maxOffsetsPerTrigger: 10
  isolation.level: read_committed
consumers: [structured]
faults:
  - {do: kill, after: output, nth: 2, down: 3s}
expect: # measured on Spark 3.5.1
  structured: {verdict: duplicates, lost: 0, duplicated: 5}
