about: In local mode one error fails a job. Later batches carry on past it, unless the sink checks their ranges.
topics: {t: 1}
traffic: [{records: 9, at: 1s}, {records: 9, at: 3s}, {records: 9, at: 5s}]
config: {batch.interval: 2s, spark.master: "local[*]", on.failure: continue}
faults: [{do: fail, on: sink, before: output, nth: 2}]
expect:
  direct-auto: {lost: 9}
  direct-manual: {lost: 9}
  direct-store: {lost: 9}
  direct-checkpoint: {lost: 9}
  direct-atomic: {stalled: 18, lost: 0}
  receiver: {lost: 9}
  receiver-wal: {lost: 9}
  structured: {verdict: clean}
