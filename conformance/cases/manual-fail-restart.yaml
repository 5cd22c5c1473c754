about: A failed batch is read again from the last commit.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 58}
  - {topic: orders, partition: 1, records: 33}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 14
consumers: [direct-manual]
faults:
  - {do: fail, on: sink, at: 1500ms, for: 1s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: clean, lost: 0, duplicated: 0}
