about: One of two topics fails to be output. If the batch counts as finished all the same, the last checkpoint leaves it out and recovery skips it.
link: https://github.com/apache/spark/pull/16542
topics: {orders: 1, payments: 1}
traffic:
  - {topic: orders, records: 10, at: 1s}
  - {topic: payments, records: 10, at: 1s}
config:
  executors: 1
consumers: [checkpoint-finishes-failed, direct-checkpoint]
faults:
  - {do: fail, on: sink, during: output, records: 10, times: 4}
expect:
  checkpoint-finishes-failed: {verdict: loses, lost: 10, findings: [ahead]}
  direct-checkpoint: {verdict: duplicates, duplicated: 10}
