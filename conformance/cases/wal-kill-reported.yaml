about: A block that is reported and not committed is both recovered and delivered again.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 31, at: 500ms}
  - {topic: orders, records: 24, at: 2500ms}
  - {topic: orders, records: 17, at: 3300ms}
  - {topic: orders, records: 14, at: 4500ms}
config:
  batch.interval: 2s
consumers: [receiver-wal]
faults:
  - {do: kill, after: block, nth: 3, down: 7s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: duplicates, lost: 0, duplicated: 51}
