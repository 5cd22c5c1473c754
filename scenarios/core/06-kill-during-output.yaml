about: The driver dies with seven records of a batch in the sink.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: kill, during: output, nth: 3, records: 7}
