about: The commit is the log end, far past what the rate limit let through.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 130}
  - {topic: orders, partition: 1, records: 75}
  - {topic: orders, partition: 2, records: 20}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 400
  spark.streaming.kafka.maxRatePerPartition: 12
consumers: [direct-auto]
faults:
  - {do: kill, after: output, nth: 3, down: 7s}
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: loses, lost: 133, duplicated: 0}
