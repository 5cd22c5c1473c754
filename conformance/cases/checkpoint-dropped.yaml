about: Without its checkpoint the job starts from the beginning.
topics: {orders: 2}
traffic:
  - {topic: orders, partition: 0, records: 46}
  - {topic: orders, partition: 1, records: 19}
config:
  batch.interval: 1s
  session.timeout.ms: 6000
  spark.streaming.kafka.maxRatePerPartition: 11
consumers: [direct-checkpoint]
faults:
  - {do: stop, at: 1400ms, down: 3s}
  - {do: drop-checkpoint, at: 5s}
expect: # measured on Spark 3.5.1
  direct-checkpoint: {verdict: duplicates, lost: 0, duplicated: 52}
