about: Compaction and transactions leave offsets with no record. A reader that insists on every offset stops there, and one that allows gaps misses nothing.
link: https://github.com/apache/spark/pull/20572
topics: {orders: 1}
traffic:
  - {records: 30, keys: 3, at: 1s}
  - {records: 5, at: 3s, transaction: commit}
  - {records: 5, at: 4s}
consumers:
  - {name: strict, like: direct-store}
  - {name: tolerant, like: direct-store, config: {spark.streaming.kafka.allowNonConsecutiveOffsets: true}}
faults:
  - {do: compact, at: 2s}
expect:
  strict: {verdict: stalls, stalled: 13}
  tolerant: {verdict: clean}
