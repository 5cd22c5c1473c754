about: A batch with no entry in the commit log is rerun with the same ranges.
topics: {orders: 3}
traffic:
  - {topic: orders, partition: 0, records: 71}
  - {topic: orders, partition: 1, records: 44}
  - {topic: orders, partition: 2, records: 13}
config:
  batch.interval: 1s
  maxOffsetsPerTrigger: 29
consumers: [structured]
faults:
  - {do: kill, after: output, nth: 3, down: 3s}
expect: # measured on Spark 3.5.1
  structured: {verdict: duplicates, lost: 0, duplicated: 27}
