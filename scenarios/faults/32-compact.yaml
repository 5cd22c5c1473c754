about: Compaction leaves gaps in a backlog. A direct stream fails on the first one, unless it is told to allow them.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 30, keys: 3, at: 15s}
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
faults:
  - {do: kill, at: 12s}
  - {do: compact, at: 20s}
expect:
  receiver: {verdict: duplicates, duplicated: 10}
  receiver-wal: {verdict: duplicates, duplicated: 1}
  direct-auto: {verdict: loses, lost: 3}
  direct-manual: {verdict: stalls, stalled: 3}
  direct-checkpoint: {verdict: stalls, stalled: 3}
  direct-store: {verdict: stalls, stalled: 3}
  direct-atomic: {verdict: stalls, stalled: 3}
  structured: {verdict: clean}
  tolerant: {verdict: clean}
