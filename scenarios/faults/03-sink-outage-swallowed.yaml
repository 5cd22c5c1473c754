about: A job runs out of attempts and the application carries on. Later batches commit past the hole.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
config:
  on.failure: continue
faults:
  - {do: fail, on: sink, at: 9s, for: 3s}
expect:
  receiver: {verdict: loses, lost: 10}
  receiver-wal: {verdict: loses, lost: 10}
  direct-auto: {verdict: loses, lost: 10}
  direct-manual: {verdict: loses, lost: 10}
  direct-checkpoint: {verdict: loses, lost: 10}
  direct-store: {verdict: loses, lost: 10}
  direct-atomic: {verdict: stalls, stalled: 30}
  structured: {verdict: clean}
