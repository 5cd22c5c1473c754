about: With `latest` and no commit yet, a restart skips what came before it.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 28, at: 300ms}
  - {topic: orders, records: 15, at: 4300ms}
  - {topic: orders, records: 12, at: 9300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.offset.reset: latest
consumers: [direct-manual]
faults:
  - {do: kill, at: 1600ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: loses, lost: 15, duplicated: 0}
