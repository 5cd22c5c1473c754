about: A write of a checkpoint goes unanswered. A DStream tries again, and a query restarts.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver-wal, direct-checkpoint, structured]
faults:
  - {do: lose-reply, on: checkpoint, at: 9s}
expect:
  receiver-wal: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  structured: {verdict: clean}
