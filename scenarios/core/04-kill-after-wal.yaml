about: A block is safe in the write-ahead log, and the driver dies before ZooKeeper hears of it.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 30, at: 1s}
  - {topic: orders, records: 30, at: 7s}
  - {topic: orders, records: 30, at: 30s}
faults:
  - {do: kill, after: block, nth: 2}
expect:
  receiver: {lost: 0, duplicated: 30}
  receiver-wal: {lost: 0, duplicated: 60}
  direct-auto: {verdict: not-applicable}
  direct-manual: {verdict: not-applicable}
  direct-checkpoint: {verdict: not-applicable}
  direct-store: {verdict: not-applicable}
  direct-atomic: {verdict: not-applicable}
  structured: {verdict: not-applicable}
