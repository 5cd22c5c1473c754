about: The power fails, and the write-ahead log was flushed but never synced.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  wal.sync: never
faults:
  - {do: power-loss, at: 23500ms}
expect:
  receiver: {lost: 0, duplicated: ">0"}
  receiver-wal: {verdict: loses}
  direct-auto: {lost: 0, duplicated: 25}
  direct-manual: {lost: 0, duplicated: 25}
  direct-checkpoint: {lost: 0, duplicated: 25}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
