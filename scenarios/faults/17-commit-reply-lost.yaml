about: A commit goes unanswered. Only the query repeats its batch, as it never renames the entry into its commit log.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers: [receiver, receiver-wal, direct-auto, direct-manual, direct-store, direct-atomic, structured]
faults:
  - {do: lose-reply, on: commit, at: 9s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: duplicates, duplicated: 10}
