about: With auto.offset.reset at its real default, latest, the driver dies before it has stored any position.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  auto.offset.reset: latest
faults:
  - {do: kill, at: 3500ms}
expect:
  receiver: {verdict: loses}
  receiver-wal: {verdict: loses}
  direct-auto: {lost: 63}
  direct-manual: {lost: 63}
  direct-checkpoint: {lost: 63}
  direct-store: {lost: 63}
  direct-atomic: {lost: 63}
  structured: {verdict: clean}
