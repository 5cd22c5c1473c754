about: The topic grows, and a job that names its partitions never finds out.
topics: {orders: 1}
traffic:
  - {partition: 0, records: 10, at: 1s}
  - {partition: 1, records: 10, at: 8s}
  - {partition: 1, records: 10, at: 400s}
config:
  strategy: assign
consumers: [direct-auto, direct-manual, direct-checkpoint, direct-store, direct-atomic, structured]
faults:
  - {do: add-partitions, at: 7s, to: 2}
expect:
  direct-auto: {verdict: stalls, stalled: 20}
  direct-manual: {verdict: stalls, stalled: 20}
  direct-checkpoint: {verdict: stalls, stalled: 20}
  direct-store: {verdict: stalls, stalled: 20}
  direct-atomic: {verdict: stalls, stalled: 20}
  structured: {verdict: stalls, stalled: 20}
