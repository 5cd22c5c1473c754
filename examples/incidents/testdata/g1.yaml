about: The handler is slow halfway through a poll, the timer commits, and the process is killed.
link: https://github.com/twmb/franz-go/issues/57
topics: {orders: 1}
traffic: [{records: 10, at: 0s}]
faults:
  - {do: slow, on: sink, during: output, records: 5, by: 8s}
  - {do: kill, at: 7s}
