about: Each recovery fails on a poison record, and runs the batches queued behind it while it shuts down.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 12, at: 300ms}
  - {topic: orders, records: 17, at: 2300ms, poison: 5}
  - {topic: orders, records: 9, at: 6300ms}
config:
  batch.interval: 2s
  session.timeout.ms: 6000
consumers: [direct-checkpoint]
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: stalls, lost: 0, stalled: 12, duplicated: 14}
