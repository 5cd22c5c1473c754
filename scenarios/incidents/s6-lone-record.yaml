about: A guard compares the last offset read with the next one to read, so a record that arrives alone is never committed.
link: https://github.com/dibbhatt/kafka-spark-consumer/issues/41
topics: {orders: 1}
traffic:
  - {records: 6, at: 1500ms}
  - {records: 1, at: 6500ms}
config:
  auto.commit.interval.ms: 1000
consumers: [receiver-skips-lone-commit, receiver]
faults:
  - {do: stop, at: 12s}
expect:
  receiver-skips-lone-commit: {verdict: duplicates, duplicated: 1, findings: [ahead, behind]}
  receiver: {verdict: clean, findings: [ahead]}
