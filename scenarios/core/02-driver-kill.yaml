about: The driver dies between two ticks, with records received and not yet output.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  auto.commit.interval.ms: 1000
faults:
  - {do: kill, at: 23500ms}
