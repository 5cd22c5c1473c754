about: Three failed attempts of a task are one short of failing its job.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 39}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 16
  on.failure: continue
consumers: [direct-manual]
faults:
  - {do: fail, on: sink, at: 1500ms, times: 3}
expect: # measured on Spark 3.5.1
  direct-manual: {verdict: clean, lost: 0, duplicated: 0}
