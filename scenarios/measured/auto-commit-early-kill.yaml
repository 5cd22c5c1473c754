# The expected counts are those of Spark 3.1.2 in local[2], with its Kafka 0-10 connector, reading from kfake.
about: A kill before the second tick finds only the start position in Kafka, and the whole first batch repeats.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 200}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 1000
consumers: [direct-auto]
faults:
  - {do: kill, at: 3300ms, down: 2s}
expect:
  direct-auto: {lost: 0, duplicated: 200}
