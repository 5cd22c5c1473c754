about: ZooKeeper holds 160 records at the kill, and 118 are output. The WAL has 170, of which the last of each partition is not committed.
topics: {t: 2}
traffic: [{records: 400, at: 50ms, over: 40s}]
config: {batch.interval: 6s, auto.commit.interval.ms: 4000}
consumers:
  - receiver
  - {name: unread, like: receiver-wal, config: {checkpoint: write}}
  - receiver-wal
faults: [{do: kill, at: 17100ms, down: 8s}]
expect:
  receiver: {lost: 42, duplicated: 0, findings: [ahead]}
  unread: {lost: 50, duplicated: 0}
  receiver-wal: {lost: 0, duplicated: 62}
