about: A batch has been written, and the driver dies before it records its position.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: kill, after: output, nth: 3}
