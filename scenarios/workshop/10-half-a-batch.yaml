about: Two jobs keep their positions in a database, and one of them does so in the transaction of its output. Both die in mid-batch.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
consumers: [direct-store, direct-atomic]
faults:
  - {do: kill, during: output, nth: 2, records: 4}
expect:
  direct-store: {lost: 0, duplicated: 4}
  direct-atomic: {verdict: clean}
