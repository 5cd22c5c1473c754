about: Output that the timer has not yet committed is repeated.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
  auto.commit.interval.ms: 1800
consumers: [receiver]
faults:
  - {do: kill, at: 3150ms, down: 7s}
expect: # measured on Spark 3.5.1
  receiver: {verdict: duplicates, lost: 0, duplicated: 18}
