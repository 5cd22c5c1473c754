about: The first batch has 20 records. A subscriber is back in the group 10s after the kill, and an assigned consumer after 6s.
topics: {t: 1}
traffic: [{records: 25}, {records: 100, at: 250ms, over: 50s}]
config: {batch.interval: 10s, auto.offset.reset: latest}
consumers:
  - direct-auto
  - direct-manual
  - direct-checkpoint
  - direct-store
  - direct-atomic
  - structured
  - {name: assigned, like: direct-manual, config: {strategy: assign}}
faults: [{do: kill, after: output, nth: 1, down: 6s}]
expect:
  direct-auto: {owed: 100, lost: 0, duplicated: 20}
  direct-manual: {owed: 100, lost: 20, duplicated: 0}
  assigned: {lost: 12}
  direct-checkpoint: {lost: 0, duplicated: 20}
  direct-store: {lost: 20}
  direct-atomic: {lost: 40}
  structured: {lost: 0, duplicated: 20}
