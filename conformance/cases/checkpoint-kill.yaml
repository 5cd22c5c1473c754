about: Recovery reruns the batch of the checkpoint although it had finished.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 88}
  - {topic: orders, partition: 1, records: 29}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 12
consumers: [direct-checkpoint]
faults:
  - {do: kill, at: 3500ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: duplicates, lost: 0, duplicated: 17}
