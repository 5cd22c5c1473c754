about: Kafka forgets the offsets of a group that is down, so auto.offset.reset decides.
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 6s}
  - {records: 10, at: 11s}
  - {records: 10, at: 41s}
consumers:
  - direct-auto
  - direct-manual
  - {name: from-latest, like: direct-manual, config: {auto.offset.reset: latest}}
faults:
  - {do: kill, at: 22s, down: 30s}
  - {do: expire-offsets, at: 40s}
expect:
  direct-auto: {verdict: duplicates, duplicated: 30}
  direct-manual: {verdict: duplicates, duplicated: 30}
  from-latest: {verdict: loses, lost: 10}
