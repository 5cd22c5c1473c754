about: The partitions have no leader for eight seconds, and then a new one.
topics: {orders: 3}
traffic:
  - {records: 90, at: 500ms, over: 30s}
faults:
  - {do: move-leader, at: 9s, for: 8s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
