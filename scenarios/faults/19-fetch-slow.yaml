about: Fetches hang for twenty seconds. Everyone is late, and nobody is wrong.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
faults:
  - {do: slow, on: fetch, at: 9s, for: 20s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
