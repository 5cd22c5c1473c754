about: Each recovery fails on a poison record in the log, and runs the batches queued behind it while it shuts down.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 12, at: 300ms}
  - {topic: orders, records: 17, at: 2300ms, poison: 5}
  - {topic: orders, records: 9, at: 6300ms}
config:
  batch.interval: 2s
consumers: [receiver-wal]
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: stalls, lost: 0, stalled: 11, duplicated: 15}
