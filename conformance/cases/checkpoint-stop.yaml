about: The last batch is rerun even after a graceful stop.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 77}
  - {topic: orders, partition: 1, records: 24}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 7
consumers: [direct-checkpoint]
faults:
  - {do: stop, at: 1400ms, down: 2s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: duplicates, lost: 0, duplicated: 14}
