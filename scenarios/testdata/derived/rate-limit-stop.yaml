about: Five batches of 28 come out of each of three partitions before the stop is over. Auto-commit has stored all 500.
topics: {a: 1, b: 2}
traffic: [{topic: a, records: 500}, {topic: b, records: 1000}]
config: {batch.interval: 4s, spark.streaming.kafka.maxRatePerPartition: 7}
consumers: [direct-auto, direct-manual, direct-checkpoint, direct-store, direct-atomic]
faults: [{do: stop, at: 13s, down: 7s}]
expect:
  direct-auto: {lost: 1080, duplicated: 0, findings: [ahead]}
  direct-manual: {lost: 0, duplicated: 84}
  direct-checkpoint: {lost: 0, duplicated: 84}
  direct-store: {verdict: clean}
  direct-atomic: {verdict: clean}
