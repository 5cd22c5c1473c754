about: Pending batches are rerun from the log.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 61, at: 300ms}
  - {topic: orders, records: 53, at: 1300ms}
  - {topic: orders, records: 47, at: 2300ms}
  - {topic: orders, records: 43, at: 3300ms}
  - {topic: orders, records: 37, at: 4300ms}
config:
  batch.interval: 1s
  record.cost: 40ms
consumers: [receiver-wal]
faults:
  - {do: kill, after: output, nth: 2, down: 7s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: duplicates, lost: 0, duplicated: 54}
