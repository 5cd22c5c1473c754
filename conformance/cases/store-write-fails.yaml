about: A failed write to the store fails the job after its output.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 44}
  - {topic: orders, partition: 1, records: 23}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 18
consumers: [direct-store]
faults:
  - {do: fail, on: store, at: 1500ms}
expect: # measured on Spark 3.5.1
  direct-store: {verdict: duplicates, lost: 0, duplicated: 23}
