about: New code cannot read the old checkpoint, so auto.offset.reset decides where it starts. The repair is to keep offsets somewhere else.
link: https://blog.csdn.net/qq_42506914/article/details/88750484
topics: {orders: 1}
traffic:
  - {records: 10, at: 1s}
  - {records: 10, at: 25s}
consumers:
  - {name: from-latest, like: direct-checkpoint, config: {auto.offset.reset: latest}}
  - {name: from-earliest, like: direct-checkpoint}
  - {name: own-store, like: direct-store, config: {auto.offset.reset: latest, checkpoint: recover}}
faults:
  - {do: drop-checkpoint, at: 7s, down: 20s}
expect:
  from-latest: {verdict: loses, lost: 10}
  from-earliest: {verdict: duplicates, duplicated: 10}
  own-store: {verdict: clean}
