about: Printing raw records fails each batch after its output, and commits go on.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 47}
  - {topic: orders, partition: 1, records: 28}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 11
  outputs: [write, print-raw]
  checkpoint: write
  on.failure: continue
consumers: [direct-manual]
faults:
  - {do: kill, at: 3500ms, down: 7s}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: duplicates, lost: 0, duplicated: 17}
