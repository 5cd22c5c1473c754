about: The offset store hangs, and the driver dies waiting for it.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-store, direct-atomic]
faults:
  - {do: slow, on: store, at: 9s, for: 10s}
  - {do: kill, at: 12s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 20}
  direct-store: {verdict: duplicates, duplicated: 10}
  direct-atomic: {verdict: clean}
