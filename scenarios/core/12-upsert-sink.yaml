about: A sink that upserts by record id removes the duplicates of a crash in mid-batch, but none of the loss.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  sink: upsert
  auto.commit.interval.ms: 1000
faults:
  - {do: kill, during: output, nth: 3, records: 7}
expect:
  receiver: {verdict: loses, duplicated: 0}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
