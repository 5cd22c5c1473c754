about: The sink hangs, batches queue behind it, and the driver dies.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
faults:
  - {do: slow, on: sink, at: 9s, for: 20s}
  - {do: kill, at: 22s}
expect:
  receiver: {verdict: duplicates, duplicated: 10}
  receiver-wal: {verdict: duplicates, duplicated: 1}
  direct-auto: {verdict: loses, lost: 20}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
