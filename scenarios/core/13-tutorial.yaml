about: The two programs of a widespread tutorial, with its settings, and one crash.
topics: {orders: 3}
traffic:
  - {topic: orders, records: 300, at: 1s, over: 60s}
config:
  batch.interval: 5s
  auto.offset.reset: latest
  strategy: subscribe
  checkpoint: write
  # The checkpoint writer's thread keeps the JVM streaming after main has thrown.
  on.failure: continue
consumers:
  - name: demo01
    like: direct-auto
    config: {enable.auto.commit: true, auto.commit.interval.ms: 1000, outputs: [print]}
  - name: demo02
    like: direct-manual
    config: {enable.auto.commit: false, outputs: [write, print-raw]}
faults:
  - {do: kill, at: 23500ms}
expect:
  demo01: {verdict: loses}
  demo02: {lost: 0, duplicated: 25}
