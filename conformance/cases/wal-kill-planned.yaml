about: A batch that is in the block log and in no checkpoint gets the same blocks.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
consumers: [receiver-wal]
faults:
  - {do: kill, after: plan, nth: 3, down: 7s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: duplicates, lost: 0, duplicated: 36}
