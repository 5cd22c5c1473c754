about: Checkpoints hang. A DStream outputs without waiting for them, and then dies.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-checkpoint, structured]
faults:
  - {do: slow, on: checkpoint, at: 9s, for: 20s}
  - {do: kill, at: 17s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 30}
  direct-checkpoint: {verdict: duplicates, duplicated: 30}
  structured: {verdict: clean}
