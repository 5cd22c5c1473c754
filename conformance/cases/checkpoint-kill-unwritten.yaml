about: A kill before the checkpoint of a tick goes back to the batch before it.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
consumers: [direct-checkpoint]
faults:
  - {do: kill, before: checkpoint, nth: 5, down: 7s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: duplicates, lost: 0, duplicated: 34}
