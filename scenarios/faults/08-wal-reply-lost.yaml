about: A block reaches the WAL twice because an answer is lost. Recovery reads only the copy that the driver knows.
topics: {orders: 1}
traffic:
  - {records: 10, at: 6s}
  - {records: 10, at: 41s}
consumers: [receiver-wal]
faults:
  - {do: lose-reply, on: wal, before: wal}
  - {do: kill, at: 8s}
expect:
  receiver-wal: {verdict: duplicates, duplicated: 1}
