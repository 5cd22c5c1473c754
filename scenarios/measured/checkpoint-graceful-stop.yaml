# The expected counts are those of Spark 3.1.2 in local[2], with its Kafka 0-10 connector, reading from kfake.
about: A driver that stopped cleanly still runs its final batch again when it recovers.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 80}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 5
consumers: [direct-checkpoint]
faults:
  - {do: stop, at: 5300ms, down: 2s}
expect:
  direct-checkpoint: {lost: 0, duplicated: 10}
