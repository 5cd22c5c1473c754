about: The fourth record is slow, its partition moves, and the new owner finishes the rest.
link: https://github.com/segmentio/kafka-go/issues/1398
topics: {orders: 1}
traffic: [{records: 10, at: 0s}]
faults:
  - {do: slow, on: sink, before: output, nth: 4, by: 3s}
  - {do: scale, to: 2, before: output, nth: 4}
