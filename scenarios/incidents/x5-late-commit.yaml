about: A delayed commit lands after a newer one and pulls the position back. Waiting for each write keeps them in order.
link: https://github.com/twmb/franz-go/issues/689
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
consumers: [direct-manual, direct-store]
faults:
  - {do: slow, on: commit, before: commit, by: 7s}
  - {do: kill, at: 18s}
expect:
  direct-manual: {verdict: duplicates, duplicated: 10, findings: [rewind]}
  direct-store: {verdict: clean, findings: []}
