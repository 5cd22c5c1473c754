about: The job calls ssc.checkpoint but not getOrCreate, so a restart reads neither checkpoint nor write-ahead log.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  checkpoint: write
faults:
  - {do: kill, at: 23500ms}
expect:
  receiver: {lost: 0, duplicated: ">0"}
  receiver-wal: {verdict: loses}
  direct-auto: {lost: 0, duplicated: 25}
  direct-manual: {lost: 0, duplicated: 25}
  direct-checkpoint: {lost: 0, duplicated: 96}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {lost: 0, duplicated: 96}
