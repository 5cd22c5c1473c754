# The expected counts are those of Spark 3.1.2 in local[2], with its Kafka 0-10 connector, reading from kfake.
about: By the second tick Kafka has the end of the first batch, so a kill after it repeats nothing.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 200}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 1000
consumers: [direct-auto]
faults:
  - {do: kill, at: 5300ms, down: 2s}
expect:
  direct-auto: {lost: 0, duplicated: 0}
