about: With read_committed, aborted records stay out. Kafka 0.8's consumer, which receivers use, has no such setting.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 5, at: 2s, transaction: abort}
  - {records: 10, at: 3s}
config:
  spark.streaming.kafka.allowNonConsecutiveOffsets: true
  isolation.level: read_committed
expect:
  receiver: {verdict: clean, phantom: 5}
  receiver-wal: {verdict: clean, phantom: 5}
  direct-auto: {verdict: clean, phantom: 0}
  direct-manual: {verdict: clean, phantom: 0}
  direct-checkpoint: {verdict: clean, phantom: 0}
  direct-store: {verdict: clean, phantom: 0}
  direct-atomic: {verdict: clean, phantom: 0}
  structured: {verdict: clean, phantom: 0}
