about: Without a checkpoint directory, a graceful stop outputs the waiting blocks.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 31, at: 500ms}
  - {topic: orders, records: 24, at: 2500ms}
  - {topic: orders, records: 17, at: 3300ms}
  - {topic: orders, records: 14, at: 4500ms}
config:
  batch.interval: 2s
  auto.commit.interval.ms: 1000
consumers: [receiver]
faults:
  - {do: stop, at: 3700ms, down: 2s}
expect: # measured on Spark 3.5.1
  receiver: {verdict: clean, lost: 0, duplicated: 0}
