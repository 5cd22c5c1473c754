about: A job keeps its position both in a checkpoint and in Kafka. Commits to Kafka fail for a while, and then the driver dies.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
config:
  checkpoint: recover
consumers: [direct-manual]
faults:
  - {do: fail, on: commit, at: 12s, for: 10s}
  - {do: kill, at: 22s}
expect:
  direct-manual: {verdict: clean, findings: [diverged]}
