about: Without getOrCreate, the log is written and never read.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 31, at: 500ms}
  - {topic: orders, records: 24, at: 2500ms}
  - {topic: orders, records: 17, at: 3300ms}
  - {topic: orders, records: 14, at: 4500ms}
config:
  batch.interval: 2s
  checkpoint: write
consumers: [receiver-wal]
faults:
  - {do: kill, after: commit, nth: 3, down: 7s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: loses, lost: 38, duplicated: 0}
