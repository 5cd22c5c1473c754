about: The job is stopped gracefully and started again, as in a deployment.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
faults:
  - {do: stop, at: 22500ms}
expect:
  receiver: {verdict: clean}
  receiver-wal: {lost: 0, duplicated: ">0"}
  direct-auto: {verdict: clean}
  direct-manual: {lost: 0, duplicated: 25}
  direct-checkpoint: {lost: 0, duplicated: 25}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
