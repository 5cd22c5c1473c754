package live_test

import (
	"flag"
	"os"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/spec"
)

var everything = flag.Bool("everything", false, "compare every built-in scenario with the virtual world, not a few")

type outcome struct {
	Verdict check.Verdict
	check.Counts
	Findings []string
}

func outcomes(r *sim.Report) map[string]outcome {
	all := map[string]outcome{}
	for _, result := range r.Results {
		all[result.Consumer] = outcome{result.Verdict, result.Counts, check.Kinds(result.Findings)}
	}
	return all
}

// A few scenarios that use every request and every fault of the disk between them.
var mixed = map[string]string{
	"transactions": `
topics: {orders: 2, payments: 1}
traffic:
  - {topic: orders, records: 700}
  - {topic: orders, records: 20, at: 1s, over: 4s, transaction: commit}
  - {topic: orders, records: 20, at: 2s, over: 6s, transaction: abort}
  - {topic: payments, records: 9, at: 3s, keys: 4}
  - {topic: orders, records: 10, at: 9s}
config: {isolation.level: read_committed, spark.streaming.kafka.allowNonConsecutiveOffsets: true}
consumers: [direct-manual, structured]
faults: [{do: kill, after: output}]`,
	"topics": `
topics: {orders: 2}
traffic: [{topic: orders, records: 60, over: 30s, at: 1s}]
config: {metadata.max.age.ms: 5000, failOnDataLoss: false}
consumers: [direct-auto, structured, receiver-wal]
faults:
  - {do: add-partitions, at: 7s, to: 3}
  - {do: kill, at: 16s}
  - {do: expire-offsets, at: 17s}
  - {do: delete-records, at: 18s, partition: 0, below: 14}`,
	"disk": `
topics: {orders: 2}
traffic: [{topic: orders, records: 40, over: 20s, at: 1s}]
config: {wal.sync: never}
consumers: [receiver-wal, direct-checkpoint]
faults:
  - {do: power-loss, at: 8s, down: 1s}
  - {do: kill, at: 18s}
  - {do: corrupt, at: 19s, on: checkpoint}
  - {do: corrupt, at: 19s, on: wal}`,
	"outages": `
topics: {orders: 2}
traffic: [{topic: orders, records: 40, over: 40s, at: 1s}]
consumers: [direct-manual, receiver-wal]
faults:
  - {do: broker-down, at: 9s, for: 3s}
  - {do: move-leader, at: 14s, for: 2s}
  - {do: move-coordinator, at: 19s}
  - {do: compact, at: 26s}
  - {do: kill, at: 27s, down: 1s}
  - {do: recreate-topic, at: 28s}`,
}

func toCompare(t *testing.T) map[string]*spec.Scenario {
	all := map[string]*spec.Scenario{}
	for name, text := range mixed {
		all[name] = parse(t, text)
	}
	for _, entry := range scenarios.Catalogue() {
		if *everything {
			all[entry.Set+"/"+entry.Name] = parse(t, string(entry.Text))
		}
	}
	return all
}

// With the clock held equal, real files and a real client must change nothing.
func TestSameCountsAsVirtual(t *testing.T) {
	for kind, server := range map[string]*remote.Server{"embedded": nil, "remote": connect(t)} {
		for name, s := range toCompare(t) {
			if server != nil && remote.Check(s) != nil {
				continue
			}
			t.Run(kind+"/"+name, func(t *testing.T) {
				t.Parallel()
				w := newWorld(t)
				w.Server, w.VirtualClock = server, true
				want, got := run(t, s, sim.Options{}), run(t, s, sim.Options{World: w.Run, AtOnce: true})
				if diff := cmp.Diff(outcomes(want), outcomes(got)); diff != "" {
					t.Errorf("(-virtual +live):\n%s", diff)
				}
			})
		}
	}
}

func TestCoreVerdictsOnTheWallClock(t *testing.T) {
	if os.Getenv(brokersVariable) == "" {
		t.Skip("it takes minutes, and is for a real cluster: set " + brokersVariable)
	}
	w := newWorld(t)
	w.Server = connect(t)
	var all sync.WaitGroup
	for _, entry := range scenarios.Set(scenarios.CoreSet) {
		all.Go(func() { // t.Parallel would allow only one for each core
			t.Run(entry.Name, func(t *testing.T) {
				s := parse(t, string(entry.Text))
				want, got := run(t, s, sim.Options{}), run(t, s, sim.Options{World: w.Run, AtOnce: true})
				for i, result := range got.Results {
					if virtual := want.Results[i]; result.Verdict != virtual.Verdict {
						t.Errorf("%s: %s, but %s in the virtual world\n%v %v", result.Consumer, result.Verdict, virtual.Verdict, result.Causes, result.Notes)
					}
				}
			})
		})
	}
	all.Wait()
}
