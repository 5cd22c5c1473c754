about: Batches that wait in the queue are already committed.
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
  auto.commit.interval.ms: 400
  record.cost: 40ms
consumers: [direct-auto]
faults:
  - {do: kill, after: output, nth: 2, down: 7s}
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: loses, lost: 90, duplicated: 0}
