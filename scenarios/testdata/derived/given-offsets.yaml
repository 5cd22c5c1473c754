about: A start offset wins over a commit in Kafka, but not over a checkpoint or the offset store.
topics: {t: 2}
traffic: [{records: 60}]
config: {start.offsets: {t: {0: 12}}}
consumers: [direct-auto, direct-manual, direct-checkpoint, direct-store, structured]
faults: [{do: kill, at: 23s}]
expect:
  direct-auto: {owed: 48, duplicated: 18}
  direct-manual: {owed: 48, duplicated: 18}
  direct-checkpoint: {verdict: clean}
  direct-store: {verdict: clean}
  structured: {verdict: clean}
