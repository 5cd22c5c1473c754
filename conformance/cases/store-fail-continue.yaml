about: The next batch moves the store past a failed one.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  on.failure: continue
consumers: [direct-store]
faults:
  - {do: fail, on: sink, at: 1500ms, for: 1s}
expect: # measured on Spark 3.5.1
  direct-store: {verdict: loses, lost: 34, duplicated: 0}
