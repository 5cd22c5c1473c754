about: A committed block is damaged in the WAL, and a crash takes the copy in memory.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal]
faults:
  - {do: corrupt, on: wal, at: 7s}
  - {do: kill, at: 8s}
expect:
  receiver-wal: {verdict: loses, lost: 9}
