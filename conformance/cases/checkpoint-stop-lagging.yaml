about: Batches that finish after the last tick are checkpointed with an older time.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 61, at: 300ms}
  - {topic: orders, records: 53, at: 1300ms}
  - {topic: orders, records: 47, at: 2300ms}
  - {topic: orders, records: 43, at: 3300ms}
  - {topic: orders, records: 37, at: 4300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  record.cost: 25ms
consumers: [direct-checkpoint]
faults:
  - {do: stop, at: 2600ms, down: 2s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: duplicates, lost: 0, duplicated: 43}
