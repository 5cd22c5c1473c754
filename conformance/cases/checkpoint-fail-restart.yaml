about: A failed batch stays pending and is rerun.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 52}
  - {topic: orders, partition: 1, records: 31}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 15
consumers: [direct-checkpoint]
faults:
  - {do: fail, on: sink, at: 1500ms, for: 1s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: clean, lost: 0, duplicated: 0}
