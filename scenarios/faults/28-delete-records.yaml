about: Retention overtakes a consumer that is down. A direct stream then fails on every start, even with `earliest`.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers:
  - receiver
  - receiver-wal
  - direct-auto
  - direct-manual
  - direct-checkpoint
  - direct-store
  - direct-atomic
  - structured
  - {name: lenient, like: structured, config: {failOnDataLoss: false}}
faults:
  - {do: kill, at: 12s, down: 20s}
  - {do: delete-records, at: 20s, below: 25}
expect:
  receiver: {verdict: expires, expired: 5}
  receiver-wal: {verdict: duplicates, duplicated: 11, expired: 0}
  direct-auto: {verdict: loses, lost: 5, expired: 5}
  direct-manual: {verdict: stalls, stalled: 15, expired: 5}
  direct-checkpoint: {verdict: stalls, stalled: 15, expired: 5}
  direct-store: {verdict: stalls, stalled: 15, expired: 5}
  direct-atomic: {verdict: stalls, stalled: 15, expired: 5}
  structured: {verdict: stalls, stalled: 15, expired: 5}
  lenient: {verdict: expires, expired: 5}
