about: The shutdown hook closes the receiver, which commits the failed batch.
topics: {orders: 2}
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
  - {do: fail, on: sink, at: 1500ms, for: 1s}
expect: # measured on Spark 3.5.1
  receiver: {verdict: loses, lost: 34, duplicated: 0}
