about: With records arriving all the time, a kill repeats and does not lose.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 410, at: 150ms, over: 5s}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
consumers: [direct-manual]
faults:
  - {do: kill, at: 3450ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: duplicates}
