about: An executor dies part of the way through its task, and Spark runs the task again.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: kill, target: executor, executor: 1, during: output, nth: 3, records: 7}
