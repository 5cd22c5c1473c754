about: Nothing goes wrong. Five records a second arrive for a minute, in batches of 5s.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
