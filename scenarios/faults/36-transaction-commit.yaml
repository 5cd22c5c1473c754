about: A committed transaction ends in a marker, which takes an offset and is no record. A direct stream fails on it.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s, transaction: commit}
  - {records: 5, at: 2s}
consumers:
  - receiver
  - receiver-wal
  - direct-auto
  - direct-manual
  - direct-checkpoint
  - direct-store
  - direct-atomic
  - structured
  - {name: tolerant, like: direct-store, config: {spark.streaming.kafka.allowNonConsecutiveOffsets: true}}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: loses, lost: 5}
  direct-manual: {verdict: stalls, stalled: 5, duplicated: 10}
  direct-checkpoint: {verdict: stalls, stalled: 5, duplicated: 10}
  direct-store: {verdict: stalls, stalled: 5, duplicated: 10}
  direct-atomic: {verdict: stalls, stalled: 15}
  structured: {verdict: clean}
  tolerant: {verdict: clean}
