about: The driver dies between two ticks, with records received and not yet output.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  auto.commit.interval.ms: 1000
faults:
  - {do: kill, at: 23500ms}
expect:
  receiver: {verdict: loses}
  receiver-wal: {lost: 0, duplicated: ">0"}
  direct-auto: {lost: 0, duplicated: 25}
  direct-manual: {lost: 0, duplicated: 25}
  direct-checkpoint: {lost: 0, duplicated: 25}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
