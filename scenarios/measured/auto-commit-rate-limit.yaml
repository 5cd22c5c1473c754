# The expected counts are those of Spark 3.1.2 in local[2], with its Kafka 0-10 connector, reading from kfake.
about: The driver commits the end of the log while the rate limit holds most records back; a kill loses them.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 700}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 1000
  spark.streaming.kafka.maxRatePerPartition: 15
consumers: [direct-auto]
faults:
  - {do: kill, at: 9300ms, down: 2s}
expect:
  direct-auto: {lost: 580, duplicated: 0}
