about: The job is stopped gracefully and started again, as in a deployment.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: stop, at: 22500ms}
