about: A batch has been written, and the driver dies before it records its position.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: kill, after: output, nth: 3}
expect:
  receiver: {lost: 0, duplicated: ">0"}
  receiver-wal: {lost: 0, duplicated: ">0"}
  direct-auto: {lost: 0, duplicated: 25}
  direct-manual: {lost: 0, duplicated: 25}
  direct-checkpoint: {lost: 0, duplicated: 25}
  direct-store: {lost: 0, duplicated: 25}
  direct-atomic: {verdict: clean}
  structured: {lost: 0, duplicated: 25}
