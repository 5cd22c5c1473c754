about: A batch takes longer than the interval, so batches queue. The driver dies with some still waiting.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
config:
  record.cost: 1s
consumers: [direct-auto, direct-manual]
faults:
  - {do: kill, at: 21500ms}
expect:
  direct-auto: {lost: 14, duplicated: 0}
  direct-manual: {lost: 0, duplicated: 6}
