about: The store is written in the batch, so a graceful stop repeats nothing.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 74}
  - {topic: orders, partition: 1, records: 27}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 16
consumers: [direct-store]
faults:
  - {do: stop, at: 1400ms, down: 2s}
expect: # measured on Spark 3.5.1
  direct-store: {verdict: clean, lost: 0, duplicated: 0}
