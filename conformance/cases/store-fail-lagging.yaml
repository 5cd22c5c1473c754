about: A queued batch still runs while the driver shuts down, and moves the store past the failed one.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 90, at: 300ms}
  - {topic: orders, records: 13, at: 1300ms}
  - {topic: orders, records: 7, at: 2300ms}
  - {topic: orders, records: 11, at: 4300ms}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  record.cost: 30ms
consumers: [direct-store]
faults:
  - {do: fail, on: sink, before: output, nth: 2, times: 4}
expect: # measured on Spark 3.5.1
  direct-store: {verdict: loses, lost: 13, duplicated: 0}
