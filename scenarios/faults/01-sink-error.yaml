about: The sink fails once, three records into a batch. The task starts again from its first record.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
faults:
  - {do: fail, on: sink, during: output, nth: 2, records: 3}
expect:
  receiver: {verdict: duplicates, duplicated: 3}
  receiver-wal: {verdict: duplicates, duplicated: 3}
  direct-auto: {verdict: duplicates, duplicated: 3}
  direct-manual: {verdict: duplicates, duplicated: 3}
  direct-checkpoint: {verdict: duplicates, duplicated: 3}
  direct-store: {verdict: duplicates, duplicated: 3}
  direct-atomic: {verdict: clean}
  structured: {verdict: duplicates, duplicated: 3}
