about: The power fails, and the write-ahead log was flushed but never synced.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  wal.sync: never
faults:
  - {do: power-loss, at: 23500ms}
