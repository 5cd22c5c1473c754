about: Until the first checkpoint, a restart reads no log.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 31, at: 500ms}
  - {topic: orders, records: 24, at: 2500ms}
  - {topic: orders, records: 17, at: 3300ms}
  - {topic: orders, records: 14, at: 4500ms}
config:
  batch.interval: 2s
consumers: [receiver-wal]
faults:
  - {do: kill, at: 1300ms, down: 7s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: loses, lost: 29, duplicated: 0}
