about: A kill inside a batch repeats the part that was written.
topics: {orders: 1}
traffic:
  - {topic: orders, partition: 0, records: 66}
config:
  batch.interval: 1s
  maxOffsetsPerTrigger: 23
consumers: [structured]
faults:
  - {do: kill, during: output, nth: 2, records: 9, down: 3s}
expect: # measured on Spark 3.5.1
  structured: {verdict: duplicates, lost: 0, duplicated: 9}
