about: The job saves its offsets and then outputs, and the sink fails. The other order repeats records, and one transaction does neither.
link: https://github.com/cpbaranwal/Avro-SparkStreaming-Kafka/issues/2
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
consumers: [store-commits-first, direct-store, direct-atomic]
faults:
  - {do: fail, on: sink, during: output, records: 4, times: 4}
expect:
  store-commits-first: {verdict: loses, lost: 6, findings: [ahead]}
  direct-store: {verdict: duplicates, duplicated: 4}
  direct-atomic: {verdict: clean}
