about: Without failOnDataLoss, expired records are passed over.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 90}
config:
  batch.interval: 1s
  maxOffsetsPerTrigger: 21
  failOnDataLoss: false
consumers: [structured]
faults:
  - {do: kill, after: commit, nth: 2, down: 3s}
  - {do: delete-records, at: 3500ms, below: 55}
expect: # measured on Spark 3.5.1
  structured: {verdict: expires, lost: 0, expired: 13, duplicated: 0}
