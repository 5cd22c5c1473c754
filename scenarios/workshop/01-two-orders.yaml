about: One consumer saves its position before it writes a batch, and one after. Both die four records into the second batch.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
consumers: [store-commits-first, direct-store]
faults:
  - {do: kill, during: output, nth: 2, records: 4}
expect:
  store-commits-first: {lost: 6, duplicated: 0}
  direct-store: {lost: 0, duplicated: 4}
