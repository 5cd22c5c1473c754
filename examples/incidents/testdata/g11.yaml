about: A second member joins while each partition has a batch waiting.
link: https://github.com/redpanda-data/connect/pull/4009
topics: {orders: 2}
traffic: [{records: 10, at: 0s}]
faults:
  - {do: scale, to: 2, after: fetch}
