about: commitAsync waits for the next tick, and after a graceful stop's last batch there is none. The repair is to commit once more on the way out.
link: https://github.com/apache/spark/pull/17462
topics: {orders: 1}
traffic:
  - {records: 7, at: 1s}
  - {records: 3, at: 6s}
consumers: [direct-manual, manual-flushes-on-stop]
faults:
  - {do: stop, at: 2s}
expect:
  direct-manual: {verdict: duplicates, duplicated: 3}
  manual-flushes-on-stop: {verdict: clean}
