about: The topic grows. Receivers rebalance at once, and the others find the partition five minutes later.
topics: {orders: 1}
traffic:
  - {partition: 0, records: 10, at: 1s}
  - {partition: 1, records: 10, at: 8s}
  - {partition: 1, records: 10, at: 400s}
faults:
  - {do: add-partitions, at: 7s, to: 2}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: duplicates, duplicated: 1}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
