about: The driver dies with seven records of a batch in the sink.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: kill, during: output, nth: 3, records: 7}
expect:
  receiver: {lost: 0, duplicated: ">0"}
  receiver-wal: {lost: 0, duplicated: ">0"}
  direct-auto: {lost: 0, duplicated: 7}
  direct-manual: {lost: 0, duplicated: 7}
  direct-checkpoint: {lost: 0, duplicated: 7}
  direct-store: {lost: 0, duplicated: 7}
  direct-atomic: {verdict: clean}
  structured: {lost: 0, duplicated: 7}
