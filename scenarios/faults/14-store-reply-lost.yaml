about: The offset store takes a position and its answer is lost. The job fails, and the restart finds the position.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver, receiver-wal, direct-store, direct-atomic]
faults:
  - {do: lose-reply, on: store, at: 9s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
