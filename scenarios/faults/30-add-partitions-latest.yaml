about: The topic grows. With `latest`, a direct stream skips what reached the new partition before it looked.
topics: {orders: 1}
traffic:
  - {partition: 0, records: 10, at: 1s}
  - {partition: 1, records: 10, at: 8s}
  - {partition: 1, records: 10, at: 400s}
config:
  auto.offset.reset: latest
faults:
  - {do: add-partitions, at: 7s, to: 2}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: duplicates, duplicated: 1}
  direct-auto: {verdict: loses, lost: 10}
  direct-manual: {verdict: loses, lost: 10}
  direct-checkpoint: {verdict: loses, lost: 10}
  direct-store: {verdict: loses, lost: 10}
  direct-atomic: {verdict: loses, lost: 10}
  structured: {verdict: clean}
