about: Each attempt writes the records before a poison one; the rest of its batch is passed.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 57, poison: 26}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 19
  on.failure: continue
consumers: [direct-manual]
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: loses, lost: 12, duplicated: 7}
