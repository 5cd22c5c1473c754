about: A kill inside a batch leaves none of its rows.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 64}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 17
consumers: [direct-atomic]
faults:
  - {do: kill, during: output, nth: 3, records: 6, down: 7s}
expect: # measured on Spark 3.5.1
  direct-atomic: {verdict: clean, lost: 0, duplicated: 0}
