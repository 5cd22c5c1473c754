about: A committed offset below the log start fails every restart, even with `earliest`.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 72}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 8
consumers: [direct-manual]
faults:
  - {do: kill, at: 3500ms, down: 7s}
  - {do: delete-records, at: 6s, below: 45}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: stalls, lost: 0, stalled: 27, expired: 21, duplicated: 0}
