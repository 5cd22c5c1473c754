about: The job dead-letters a record that the sink rejects, and goes on.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s, poison: 4}
  - {records: 10, at: 41s}
config:
  on.poison: skip
expect:
  receiver: {verdict: clean, skipped: 1}
  receiver-wal: {verdict: clean, skipped: 1}
  direct-auto: {verdict: clean, skipped: 1}
  direct-manual: {verdict: clean, skipped: 1}
  direct-checkpoint: {verdict: clean, skipped: 1}
  direct-store: {verdict: clean, skipped: 1}
  direct-atomic: {verdict: clean, skipped: 1}
  structured: {verdict: clean, skipped: 1}
