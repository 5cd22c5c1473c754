about: Output is slower than input, so batches queue while auto-commit moves on. Then the driver dies.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  record.cost: 800ms
faults:
  - {do: kill, at: 62500ms}
expect:
  receiver: {verdict: loses}
  receiver-wal: {lost: 0, duplicated: ">0"}
  direct-auto: {verdict: loses}
  direct-manual: {lost: 0, duplicated: ">0"}
  direct-checkpoint: {lost: 0, duplicated: ">0"}
  direct-store: {lost: 0, duplicated: ">0"}
  direct-atomic: {verdict: clean}
  structured: {lost: 0, duplicated: ">0"}
