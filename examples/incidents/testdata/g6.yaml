about: A partition leaves during a slow write, is finished by another member, and comes back. Then a restart.
link: https://github.com/confluentinc/confluent-kafka-go/issues/209
topics: {orders: 2}
traffic: [{partition: 1, records: 10, at: 0s}]
faults:
  - {do: slow, on: sink, before: output, nth: 3, by: 3s}
  - {do: scale, to: 2, before: output, nth: 3}
  - {do: scale, to: 1, at: 1m}
  - {do: kill, at: 2m}
