about: Commits fail for a while. Those who only log the failure repeat the most after a crash.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-auto, direct-manual, direct-store, direct-atomic, structured]
faults:
  - {do: fail, on: commit, at: 9s, for: 14s}
  - {do: kill, at: 22s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 11}
  direct-auto: {verdict: duplicates, duplicated: 30}
  direct-manual: {verdict: duplicates, duplicated: 30}
  direct-store: {verdict: duplicates, duplicated: 10}
  direct-atomic: {verdict: clean}
  structured: {verdict: duplicates, duplicated: 10}
