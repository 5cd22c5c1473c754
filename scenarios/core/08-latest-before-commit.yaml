about: With auto.offset.reset at its real default, latest, the driver dies before it has stored any position.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  auto.offset.reset: latest
faults:
  - {do: kill, at: 3500ms}
