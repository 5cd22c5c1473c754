about: print shows ten records of each batch, and all of it counts as consumed.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 59}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 400
  spark.streaming.kafka.maxRatePerPartition: 17
  outputs: [print]
consumers: [direct-auto]
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: loses, lost: 21, duplicated: 0}
