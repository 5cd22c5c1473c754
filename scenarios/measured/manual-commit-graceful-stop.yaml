# The expected counts are those of Spark 3.1.2 in local[2], with its Kafka 0-10 connector, reading from kfake.
about: The ranges of the final batch are still in the commit queue when a graceful stop closes the consumer.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 150}
  - {topic: orders, partition: 1, records: 90}
  - {topic: orders, partition: 2, records: 30}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 10
consumers: [direct-manual]
faults:
  - {do: stop, at: 5300ms, down: 2s}
expect:
  direct-manual: {lost: 0, duplicated: 40}
