about: The topic is deleted and made again. A position kept outside Kafka survives, and skips the new records below it.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 5, at: 17s}
  - {records: 15, at: 41s}
faults:
  - {do: recreate-topic, at: 12s}
expect:
  receiver: {verdict: clean}
  receiver-wal: {verdict: clean}
  direct-auto: {verdict: clean}
  direct-manual: {verdict: clean}
  direct-checkpoint: {verdict: loses, lost: 10}
  direct-store: {verdict: loses, lost: 10}
  direct-atomic: {verdict: loses, lost: 10}
  structured: {verdict: loses, lost: 10}
