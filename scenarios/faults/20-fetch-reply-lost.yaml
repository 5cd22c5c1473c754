about: The answers to two fetches are lost. A fetch changes nothing, so it is safe to repeat.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
faults:
  - {do: lose-reply, on: fetch, at: 9s, times: 2}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
