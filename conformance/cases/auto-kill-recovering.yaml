about: A recovered checkpoint wins over a commit that is ahead.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 69}
  - {topic: orders, partition: 1, records: 33}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 400
  spark.streaming.kafka.maxRatePerPartition: 8
  checkpoint: recover
consumers: [direct-auto]
faults:
  - {do: kill, at: 3500ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: duplicates, lost: 0, duplicated: 16}
