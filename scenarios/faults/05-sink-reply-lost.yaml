about: The sink takes a batch and its answer is lost, so the task writes it again.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
faults:
  - {do: lose-reply, on: sink, before: output, nth: 2}
expect:
  receiver: {verdict: duplicates, duplicated: 10}
  receiver-wal: {verdict: duplicates, duplicated: 10}
  direct-auto: {verdict: duplicates, duplicated: 10}
  direct-manual: {verdict: duplicates, duplicated: 10}
  direct-checkpoint: {verdict: duplicates, duplicated: 10}
  direct-store: {verdict: duplicates, duplicated: 10}
  direct-atomic: {verdict: clean}
  structured: {verdict: duplicates, duplicated: 10}
