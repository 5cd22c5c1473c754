about: A job runs out of attempts and ends the driver. On the way out, auto-commit covers the batch that failed.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
faults:
  - {do: fail, on: sink, at: 9s, for: 3s}
expect:
  receiver: {verdict: loses, lost: 10}
  receiver-wal: {verdict: duplicates, duplicated: 1}
  direct-auto: {verdict: loses, lost: 10}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
