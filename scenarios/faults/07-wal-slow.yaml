about: A write to the WAL outlasts its 30 s limit. The block is stored again, and the first copy is never read.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal]
faults:
  - {do: slow, on: wal, before: wal, nth: 2, by: 35s}
expect:
  receiver-wal: {verdict: clean}
