about: Commits are refused while the group changes coordinator, and the driver dies before the next one.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [direct-auto, direct-manual]
faults:
  - {do: move-coordinator, at: 14s, for: 8s}
  - {do: kill, at: 23s}
expect:
  direct-auto: {verdict: duplicates, duplicated: 20}
  direct-manual: {verdict: duplicates, duplicated: 20}
