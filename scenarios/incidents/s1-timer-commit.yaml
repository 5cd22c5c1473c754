about: A timer commits records that are still in the receiver's buffer, and the driver dies. The repair is to log first and commit second.
link: https://github.com/dibbhatt/kafka-spark-consumer/issues/15
topics: {orders: 1}
traffic:
  - {records: 10, at: 6500ms}
config:
  auto.commit.interval.ms: 1000
  spark.streaming.blockInterval: 2s
consumers: [receiver, receiver-wal]
faults:
  - {do: kill, at: 7500ms}
expect:
  receiver: {verdict: loses, lost: 10, findings: [ahead]}
  receiver-wal: {verdict: clean}
