about: Nothing goes wrong. Five records a second arrive for a minute, in batches of 5s.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
