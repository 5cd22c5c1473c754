about: A transaction marker fails each batch that it falls in.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 15, transaction: commit}
  - {topic: orders, records: 8, transaction: abort}
  - {topic: orders, records: 19}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 10
  on.failure: continue
consumers: [direct-manual]
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: loses, lost: 5, duplicated: 9, phantom: 4}
