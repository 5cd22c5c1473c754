about: Without batching in the block log, a graceful stop outputs the waiting blocks.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 18, at: 2300ms}
  - {topic: orders, records: 22, at: 3300ms}
config:
  batch.interval: 1s
  spark.streaming.driver.writeAheadLog.allowBatching: false
consumers: [receiver-wal]
faults:
  - {do: stop, at: 2700ms, down: 2s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: duplicates, lost: 0, duplicated: 2}
