about: Backpressure meters a backlog into small batches, while auto-commit covers all of it. Then the driver dies.
topics: {orders: 2}
traffic:
  - {records: 10000}
config:
  record.cost: 10ms
  spark.streaming.backpressure.enabled: true
  spark.streaming.backpressure.initialRate: 100
faults:
  - {do: kill, at: 22s}
expect:
  receiver: {verdict: duplicates}
  receiver-wal: {verdict: duplicates}
  direct-auto: {verdict: loses}
  direct-manual: {verdict: duplicates}
  direct-checkpoint: {verdict: duplicates}
  direct-store: {lost: 0, stalled: 0}
  direct-atomic: {verdict: clean}
  structured: {lost: 0, stalled: 0}
