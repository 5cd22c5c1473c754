about: With a checkpoint directory, a graceful stop cannot give the waiting blocks to a batch.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
  auto.commit.interval.ms: 1800
  checkpoint: write
consumers: [receiver]
faults:
  - {do: stop, at: 2700ms, down: 2s}
expect: # measured on Spark 3.5.1
  receiver: {verdict: loses, lost: 18, duplicated: 0}
