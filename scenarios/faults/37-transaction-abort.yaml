about: By default a consumer reads uncommitted, so the records of an aborted transaction reach the sink.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 5, at: 2s, transaction: abort}
  - {records: 10, at: 3s}
config:
  spark.streaming.kafka.allowNonConsecutiveOffsets: true
expect:
  receiver: {verdict: clean, phantom: 5}
  receiver-wal: {verdict: clean, phantom: 5}
  direct-auto: {verdict: clean, phantom: 5}
  direct-manual: {verdict: clean, phantom: 5}
  direct-checkpoint: {verdict: clean, phantom: 5}
  direct-store: {verdict: clean, phantom: 5}
  direct-atomic: {verdict: clean, phantom: 5}
  structured: {verdict: clean, phantom: 5}
