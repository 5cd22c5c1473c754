about: Batches queue behind a slow sink. A clean-up that goes by the clock, not by finished batches, deletes the WAL files that recovery needs.
link: https://github.com/apache/spark/pull/4964
topics: {orders: 1}
traffic:
  - {records: 10, at: 6s}
config:
  on.failure: continue
consumers: [wal-cleans-early, receiver-wal]
faults:
  - {do: slow, on: sink, at: 9s, for: 90s}
  - {do: kill, at: 92s}
expect:
  wal-cleans-early: {verdict: loses, lost: 9}
  receiver-wal: {verdict: duplicates, duplicated: 1}
