about: The sink rejects one record for ever. A consumer either stays stuck on it, or commits past it and its neighbours.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s, poison: 4}
  - {records: 10, at: 41s}
# A recovery queues the missed batches behind the poisoned one, and they run while the driver shuts down.
expect:
  receiver: {verdict: loses, lost: 6}
  receiver-wal: {verdict: stalls, stalled: 5, duplicated: 15}
  direct-auto: {verdict: loses, lost: 6}
  direct-manual: {verdict: stalls, stalled: 16, duplicated: 4}
  direct-checkpoint: {verdict: stalls, stalled: 6, duplicated: 14}
  direct-store: {verdict: stalls, stalled: 16, duplicated: 4}
  direct-atomic: {verdict: stalls, stalled: 20, duplicated: 0}
  structured: {verdict: stalls, stalled: 16, duplicated: 4}
