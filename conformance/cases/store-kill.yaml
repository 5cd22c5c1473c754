about: A kill between output and the write to the store repeats one batch.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 49}
  - {topic: orders, partition: 1, records: 36}
  - {topic: orders, partition: 2, records: 9}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 14
consumers: [direct-store]
faults:
  - {do: kill, after: output, nth: 3, down: 7s}
expect: # measured on Spark 3.5.1
  direct-store: {verdict: duplicates, lost: 0, duplicated: 22}
