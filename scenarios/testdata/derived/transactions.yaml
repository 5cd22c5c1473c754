about: Markers and aborted records leave gaps, which only the default direct stream refuses.
topics: {t: 2}
traffic: [{records: 10, at: 1s, transaction: commit}, {records: 6, at: 2s, transaction: abort}, {records: 8, at: 3s}]
consumers:
  - direct-manual
  - structured
  - receiver
  - {name: committed-only, like: structured, config: {isolation.level: read_committed}}
  - {name: gaps, like: direct-store, config: {isolation.level: read_committed, spark.streaming.kafka.allowNonConsecutiveOffsets: true}}
expect:
  direct-manual: {verdict: stalls, stalled: 8, duplicated: 10, owed: 18}
  structured: {verdict: clean, phantom: 6}
  receiver: {verdict: clean, phantom: 6}
  committed-only: {verdict: clean, phantom: 0}
  gaps: {verdict: clean, phantom: 0}
