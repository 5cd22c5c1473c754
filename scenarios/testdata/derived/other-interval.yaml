about: B is 3s, so auto-commit fires at 6s and 12s, each time with the end that the tick before saw. At the kill Kafka holds 90 records, and 150 are output.
topics: {t: 2}
traffic: [{records: 300, at: 50ms, over: 30s}]
config: {batch.interval: 3s}
faults: [{do: kill, at: 16500ms, down: 4s}]
expect:
  direct-auto: {lost: 0, duplicated: 60, findings: []}
  direct-manual: {lost: 0, duplicated: 30, findings: []}
  direct-checkpoint: {lost: 0, duplicated: 30, findings: []}
  direct-store: {verdict: clean, findings: []}
  direct-atomic: {verdict: clean, findings: []}
  structured: {verdict: clean, findings: []}
  receiver: {lost: 0, duplicated: 148}
  receiver-wal: {lost: 0, duplicated: 32}
