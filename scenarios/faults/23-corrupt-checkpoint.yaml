about: The newest checkpoint is damaged. A DStream falls back on the one before, and a query cannot start.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-checkpoint, structured]
faults:
  - {do: kill, at: 12s}
  - {do: corrupt, on: checkpoint, at: 13s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 11}
  direct-checkpoint: {verdict: duplicates, duplicated: 10}
  structured: {verdict: stalls, stalled: 20}
