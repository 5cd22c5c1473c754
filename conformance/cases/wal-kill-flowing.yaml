about: With records arriving all the time, the log covers a kill.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 370, at: 150ms, over: 5s}
config:
  batch.interval: 1s
consumers: [receiver-wal]
faults:
  - {do: kill, at: 3450ms, down: 7s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: duplicates}
