about: A failed batch that was overtaken comes back with fresh ranges.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 150}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 13
  on.failure: continue
consumers: [direct-checkpoint]
faults:
  - {do: fail, on: sink, at: 1500ms, for: 1s}
  - {do: kill, at: 5500ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: loses, lost: 13, duplicated: 13}
