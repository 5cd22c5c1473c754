about: The fifth commit outlasts the deadline of the call that made it.
link: https://github.com/segmentio/kafka-go/issues/626
topics: {orders: 1}
traffic: [{records: 10, at: 0s}]
faults:
  - {do: slow, on: commit, before: commit, nth: 5, by: 1500ms}
