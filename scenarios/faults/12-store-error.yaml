about: The offset store is down just after a batch is output.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-store, direct-atomic]
faults:
  - {do: fail, on: store, at: 9s, for: 3s}
expect:
  receiver-wal: {verdict: clean}
  direct-store: {verdict: duplicates, duplicated: 10}
  direct-atomic: {verdict: clean}
