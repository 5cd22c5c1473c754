about: Checkpoints cannot be written. A DStream only warns, so a crash takes it a long way back.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-checkpoint, structured]
faults:
  - {do: fail, on: checkpoint, at: 9s, for: 14s}
  - {do: kill, at: 22s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 30}
  direct-checkpoint: {verdict: duplicates, duplicated: 30}
  structured: {verdict: clean}
