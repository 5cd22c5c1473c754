about: By the time a tick has its ranges, the one before is committed.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 400
consumers: [direct-auto]
faults:
  - {do: kill, after: plan, nth: 3, down: 7s}
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: clean, lost: 0, duplicated: 0}
