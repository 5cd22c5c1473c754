about: The job calls ssc.checkpoint but not getOrCreate, so a restart reads neither checkpoint nor write-ahead log.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  checkpoint: write
faults:
  - {do: kill, at: 23500ms}
