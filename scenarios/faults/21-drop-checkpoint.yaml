about: An upgrade discards the checkpoint folder, and with it a block that only the WAL held.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-checkpoint, structured]
faults:
  - {do: drop-checkpoint, at: 12s}
expect:
  receiver-wal: {verdict: loses, lost: 9}
  direct-checkpoint: {verdict: duplicates, duplicated: 30}
  structured: {verdict: duplicates, duplicated: 20}
