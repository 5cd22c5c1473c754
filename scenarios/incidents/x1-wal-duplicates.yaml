about: The driver dies with a block in the WAL and not yet in ZooKeeper, so both deliver it. Only an idempotent sink repairs that.
link: https://github.com/apache/spark/blob/v2.4.4/external/kafka-0-8/src/main/scala/org/apache/spark/streaming/kafka/ReliableKafkaReceiver.scala
topics: {orders: 1}
traffic:
  - {records: 10, at: 6s}
consumers:
  - receiver-wal
  - {name: idempotent, like: receiver-wal, config: {sink: upsert}}
faults:
  - {do: kill, after: block}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 10}
  idempotent: {verdict: clean}
