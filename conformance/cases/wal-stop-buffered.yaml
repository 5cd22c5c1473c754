about: A stop closes ZooKeeper before it stores the last block.
topics: {orders: 2}
traffic:
  - {topic: orders, records: 26, at: 300ms}
  - {topic: orders, records: 34, at: 1300ms}
  - {topic: orders, records: 19, at: 2650ms}
config:
  batch.interval: 1s
consumers: [receiver-wal]
faults:
  - {do: stop, at: 2700ms, down: 2s}
expect: # measured on Spark 3.5.1
  receiver-wal: {verdict: duplicates, lost: 0, duplicated: 21}
