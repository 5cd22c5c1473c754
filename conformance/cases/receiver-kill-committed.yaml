about: Blocks in memory die with the driver, though their offsets are committed.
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
  - {do: kill, at: 3700ms, down: 7s}
expect: # measured on Spark 3.5.1
  receiver: {verdict: loses, lost: 24, duplicated: 0}
