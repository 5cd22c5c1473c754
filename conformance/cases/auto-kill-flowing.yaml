about: With records arriving all the time, a lagging consumer loses its queue.
topics: {orders: 1}
traffic:
  - {topic: orders, records: 230, at: 150ms, over: 5s}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  auto.commit.interval.ms: 400
  record.cost: 55ms
consumers: [direct-auto]
faults:
  - {do: kill, after: output, nth: 2, down: 7s}
expect: # measured on Spark 3.5.1
  direct-auto: {verdict: loses}
