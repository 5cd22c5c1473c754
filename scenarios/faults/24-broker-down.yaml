about: The leader of one partition is away for twenty seconds. Everyone waits.
topics: {orders: 3}
traffic:
  - {records: 90, at: 500ms, over: 30s}
faults:
  - {do: broker-down, at: 9s, for: 20s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
