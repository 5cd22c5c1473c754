about: Closing the consumer commits the log end too.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 95}
  - {topic: orders, partition: 1, records: 41}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 400
  spark.streaming.kafka.maxRatePerPartition: 9
consumers: [direct-auto]
faults:
  - {do: stop, at: 1400ms, down: 2s}
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: loses, lost: 82, duplicated: 0}
