about: The log becomes shorter than the stored position, and new records are skipped until it has grown back. Recreating the topic stands in for the truncation.
link: https://support.huaweicloud.com/intl/en-us/cmpntguide-mrs/mrs_01_1960.html
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 5, at: 17s}
  - {records: 15, at: 41s}
consumers: [direct-checkpoint, direct-store, store-checks-log-end]
faults:
  - {do: recreate-topic, at: 12s}
expect:
  direct-checkpoint: {verdict: loses, lost: 10, findings: [ahead, beyond-end]}
  direct-store: {verdict: loses, lost: 10, findings: [ahead, beyond-end]}
  store-checks-log-end: {verdict: clean}
