about: One job reads two topics, and the driver dies between a batch and its position.
topics: {orders: 2, payments: 1}
traffic:
  - {topic: orders, records: 40, at: 250ms, over: 20s}
  - {topic: payments, records: 20, at: 500ms, over: 20s}
faults:
  - {do: kill, after: output, nth: 2}
expect:
  receiver: {verdict: duplicates, duplicated: 30}
  receiver-wal: {verdict: duplicates, duplicated: 15}
  direct-auto: {verdict: duplicates, duplicated: 15}
  direct-manual: {verdict: duplicates, duplicated: 15}
  direct-checkpoint: {verdict: duplicates, duplicated: 15}
  direct-store: {verdict: duplicates, duplicated: 15}
  direct-atomic: {verdict: clean}
  structured: {verdict: duplicates, duplicated: 15}
