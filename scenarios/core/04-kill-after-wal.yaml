about: A block is safe in the write-ahead log, and the driver dies before ZooKeeper hears of it.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 30, at: 1s}
  - {topic: orders, records: 30, at: 7s}
  - {topic: orders, records: 30, at: 30s}
faults:
  - {do: kill, after: block, nth: 2}
