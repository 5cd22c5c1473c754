about: The driver cannot log which blocks form a batch. If it has already taken them off its queue, no batch ever gets them.
link: https://github.com/apache/spark/pull/21430
topics: {orders: 1}
traffic:
  - {records: 5, at: 6s}
  - {records: 5, at: 11s}
config:
  spark.streaming.driver.writeAheadLog.maxFailures: 1
consumers: [wal-dequeues-first, receiver-wal]
faults:
  - {do: fail, on: wal, before: plan}
expect:
  wal-dequeues-first: {verdict: loses, lost: 5}
  receiver-wal: {verdict: clean}
