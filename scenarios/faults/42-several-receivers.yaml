about: Three receivers share six partitions. An executor dies with records that were committed but not yet in a block.
topics: {orders: 6}
traffic:
  - {records: 600, at: 1s, over: 30s}
config:
  receivers: 3
  executors: 3
  auto.commit.interval.ms: 1000
  spark.streaming.blockInterval: 2s
consumers: [receiver, receiver-wal]
faults:
  - {do: kill, target: executor, executor: 1, at: 11500ms}
expect:
  receiver: {verdict: loses}
  receiver-wal: {verdict: duplicates}
