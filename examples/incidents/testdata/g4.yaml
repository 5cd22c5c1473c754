about: The first record is slow, its partition moves, and the new owner commits before the old one does.
link: https://github.com/segmentio/kafka-go/issues/1308
topics: {orders: 1}
traffic: [{records: 2, at: 0s}]
faults:
  - {do: slow, on: sink, by: 3s}
  - {do: scale, to: 2, before: output}
