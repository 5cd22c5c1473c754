about: The WAL is on storage that keeps nothing until a file is closed. The repair is to close the file after each write.
link: https://github.com/apache/spark/pull/9285
topics: {orders: 1}
traffic:
  - {records: 10, at: 6s}
config:
  wal.sync: on-close
consumers:
  - {name: keeps-open, like: receiver-wal}
  - {name: closes-each-write, like: receiver-wal, config: {
      spark.streaming.receiver.writeAheadLog.closeFileAfterWrite: true,
      spark.streaming.driver.writeAheadLog.closeFileAfterWrite: true}}
faults:
  - {do: kill, at: 8s}
expect:
  keeps-open: {verdict: loses, lost: 9}
  closes-each-write: {verdict: duplicates, duplicated: 1}
