about: A new job dies before its first batch, and more records arrive while it is down.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 21s}
config:
  auto.offset.reset: latest
consumers: [direct-manual, structured]
faults:
  - {do: kill, at: 3s}
expect:
  direct-manual: {lost: 20, duplicated: 0}
  structured: {verdict: clean}
