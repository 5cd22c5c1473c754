about: After recovery, the commit queue of the checkpoint is sent.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 140}
  - {topic: orders, partition: 1, records: 35}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 9
  checkpoint: recover
consumers: [direct-manual]
faults:
  - {do: kill, at: 2500ms, down: 7s}
  - {do: kill, at: 11500ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: duplicates, lost: 0, duplicated: 27}
