about: A block cannot be stored. A receiver that reads on commits past it, one whose thread dies stalls, and one that tries again is whole.
link: https://github.com/apache/spark/pull/3655
topics: {orders: 1}
traffic:
  - {records: 5, at: 6s}
  - {records: 5, at: 7s}
consumers: [wal-carries-on, wal-thread-dies, receiver-wal]
faults:
  - {do: fail, on: wal, before: wal, times: 3}
expect:
  wal-carries-on: {verdict: loses, lost: 5}
  wal-thread-dies: {verdict: stalls, stalled: 10}
  receiver-wal: {verdict: clean}
