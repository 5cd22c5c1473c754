about: The sink refuses the fifth record, once.
link: https://github.com/IBM/sarama/issues/1570
topics: {orders: 1}
traffic: [{records: 10, at: 0s}]
faults:
  - {do: fail, on: sink, before: output, nth: 5}
