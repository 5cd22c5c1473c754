about: The last finished batch is only queued for commit.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 67}
  - {topic: orders, partition: 1, records: 38}
  - {topic: orders, partition: 2, records: 25}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 11
consumers: [direct-manual]
faults:
  - {do: kill, at: 3500ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: duplicates, lost: 0, duplicated: 25}
