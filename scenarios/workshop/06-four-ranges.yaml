about: Four partitions hold ten records each, and a record takes 100 ms to output.
topics: {orders: 4}
traffic:
  - {records: 40, at: 1s}
config:
  record.cost: 100ms
consumers: [direct-manual]
expect:
  direct-manual: {verdict: clean}
