about: The 23 records after the last allocated block wait in vain once a stop has closed the block log.
topics: {t: 2}
traffic: [{records: 200, at: 50ms, over: 20s}]
config: {batch.interval: 4s}
consumers:
  - receiver
  - {name: checkpointed, like: receiver, config: {checkpoint: write}}
  - {name: unbatched, like: receiver, config: {checkpoint: write, spark.streaming.driver.writeAheadLog.allowBatching: false}}
  - receiver-wal
  - direct-auto
faults: [{do: stop, at: 10100ms, down: 1s}]
expect:
  receiver: {verdict: clean}
  checkpointed: {lost: 23}
  unbatched: {verdict: clean}
  receiver-wal: {lost: 0, duplicated: 3}
  direct-auto: {verdict: clean}
