about: An executor dies part of the way through its task, and Spark runs the task again.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: kill, target: executor, executor: 1, during: output, nth: 3, records: 7}
expect:
  receiver: {lost: 0, duplicated: ">0"}
  receiver-wal: {lost: 0, duplicated: ">0"}
  direct-auto: {lost: 0, duplicated: ">0"}
  direct-manual: {lost: 0, duplicated: ">0"}
  direct-checkpoint: {lost: 0, duplicated: ">0"}
  direct-store: {lost: 0, duplicated: ">0"}
  direct-atomic: {verdict: clean}
  structured: {lost: 0, duplicated: ">0"}
