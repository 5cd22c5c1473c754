about: One key takes most records, so a rate limit holds back its partition alone. Then the driver dies.
topics: {orders: 3}
traffic:
  - {records: 600, keys: 30, skew: 0.7, at: 1s, over: 60s}
config:
  spark.streaming.kafka.maxRatePerPartition: 4
faults:
  - {do: kill, at: 32s}
expect:
  receiver: {verdict: duplicates}
  receiver-wal: {verdict: duplicates}
  direct-auto: {verdict: loses}
  direct-manual: {verdict: duplicates}
  direct-checkpoint: {verdict: duplicates}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
  structured: {verdict: clean}
