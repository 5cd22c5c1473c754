about: An empty first batch stores the start, so `latest` skips nothing later.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 28, at: 1300ms}
  - {topic: orders, records: 15, at: 4300ms}
  - {topic: orders, records: 12, at: 9300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.offset.reset: latest
consumers: [direct-store]
faults:
  - {do: kill, at: 1600ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-store: {verdict: clean, lost: 0, duplicated: 0}
