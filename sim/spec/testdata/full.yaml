version: 1
about: "Every part of the format, für alle: 订单."
link: https://example.com/report#1
seed: 7
topics: {orders: 3, audit.log: 1}
traffic:
  - {topic: orders, partition: 0, records: 1000}
  - {topic: orders, records: 300, at: 1s, over: 60s, size: 200, keys: 10, skew: 0.5}
  - {topic: audit.log, partition: 1, records: 5, at: 30s, transaction: abort, poison: 0}
config:
  batch.interval: 5s
  spark.streaming.backpressure.pid.integral: 0.20
  outputs: [write, print]
  startingOffsets: {orders: {0: 23, 1: -2}}
consumers:
  - receiver-wal
  - {name: mine, like: direct-auto, config: {checkpoint: off}}
faults:
  - do: kill
    after: output
    nth: 3
    down: 0s
  - {do: kill, during: output, records: 7, target: executor, executor: 2}
  - {do: slow, on: sink, by: 1500ms, for: 2m, times: 2}
  - {do: add-partitions, at: 20s, topic: audit.log, to: 2}
  - {do: delete-records, before: point:Saved, topic: orders, partition: 0, below: 20}
expect:
  receiver-wal: {lost: 0, duplicated: ">0", findings: []}
  mine:
    lost: "!=0"
    verdict: loses
    findings: [ahead]
limit: 48h
