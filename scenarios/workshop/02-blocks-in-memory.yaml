about: A receiver has taken ten records that no batch has output yet, and the driver dies.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
config:
  auto.commit.interval.ms: 4000
consumers: [receiver]
faults:
  - {do: kill, at: 9s}
expect:
  receiver: {lost: 10, duplicated: 0}
