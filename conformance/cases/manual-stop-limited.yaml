about: A graceful stop runs two more batches and never commits the last.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 83}
  - {topic: orders, partition: 1, records: 45}
  - {topic: orders, partition: 2, records: 21}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 13
consumers: [direct-manual]
faults:
  - {do: stop, at: 1400ms, down: 2s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: duplicates, lost: 0, duplicated: 26}
