about: With gaps allowed, a range that is all gap outputs a later record.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 15, transaction: commit}
  - {topic: orders, records: 8, transaction: abort}
  - {topic: orders, records: 19}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 6
  spark.streaming.kafka.allowNonConsecutiveOffsets: true
  isolation.level: read_committed
consumers: [direct-manual]
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: duplicates, lost: 0, duplicated: 1}
