about: The driver dies three seconds after it has output its second batch.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
consumers: [direct-manual, direct-checkpoint, direct-store, structured]
faults:
  - {do: kill, at: 13s}
expect:
  direct-manual: {lost: 0, duplicated: 10}
  direct-checkpoint: {lost: 0, duplicated: 10}
  direct-store: {verdict: clean}
  structured: {verdict: clean}
