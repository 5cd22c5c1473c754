about: A committed batch is not rerun.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 54}
  - {topic: orders, partition: 1, records: 32}
config:
  batch.interval: 1s
  maxOffsetsPerTrigger: 25
consumers: [structured]
faults:
  - {do: kill, after: commit, nth: 2, down: 3s}
expect: # measured on Spark 3.5.1
  structured: {verdict: clean, lost: 0, duplicated: 0}
