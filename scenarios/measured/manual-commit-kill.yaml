# The expected counts are those of Spark 3.1.2 in local[2], with its Kafka 0-10 connector, reading from kfake.
about: A batch is output, its ranges wait in the commit queue for the next tick, and the driver dies.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 100}
  - {topic: orders, partition: 1, records: 50}
  - {topic: orders, partition: 2, records: 30}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 10
consumers: [direct-manual]
faults:
  - {do: kill, at: 5300ms, down: 2s}
expect:
  direct-manual: {lost: 0, duplicated: 50}
