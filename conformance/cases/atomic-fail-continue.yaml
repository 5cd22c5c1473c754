about: The range check refuses every batch after a failed one.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 63}
  - {topic: orders, partition: 1, records: 35}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 12
  on.failure: continue
consumers: [direct-atomic]
faults:
  - {do: fail, on: sink, at: 1500ms, for: 1s}
expect: # measured on Spark 3.5.1
  direct-atomic: {verdict: stalls, lost: 0, stalled: 74, duplicated: 0}
