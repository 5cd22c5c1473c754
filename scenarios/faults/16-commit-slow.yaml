about: Commits take three seconds, and the driver dies with one under way.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-auto, direct-manual, direct-store, direct-atomic, structured]
faults:
  - {do: slow, on: commit, at: 9s, by: 3s, for: 10s}
  - {do: kill, at: 12s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 20}
  direct-auto: {verdict: duplicates, duplicated: 10}
  direct-manual: {verdict: duplicates, duplicated: 10}
  direct-store: {verdict: duplicates, duplicated: 10}
  direct-atomic: {verdict: clean}
  structured: {verdict: duplicates, duplicated: 10}
