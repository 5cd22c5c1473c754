about: Three jobs save slightly different numbers after each batch, and the driver dies while it is idle.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
consumers: [store-one-short, direct-store, store-one-past]
faults:
  - {do: kill, at: 13s}
expect:
  store-one-short: {lost: 0, duplicated: 1}
  direct-store: {verdict: clean}
  store-one-past: {lost: 1, duplicated: 0}
