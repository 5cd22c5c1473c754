package sim_test

import (
	"context"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

const (
	referenceWork = "topics: {orders: 3}\ntraffic: [{records: 300, at: 1s, over: 60s}]\n"
	// smallWork has the same phases in three batches.
	smallWork = "topics: {orders: 2}\ntraffic: [{records: 12, at: 1s, over: 12s}]\n"
)

func exploreOne(t *testing.T, yaml, consumer string, options sim.ExploreOptions) explore.Result {
	t.Helper()
	options.Consumers = []string{consumer}
	report, err := sim.Explore(t.Context(), parse(t, yaml), scenarios.Consumers(), options)
	if err != nil {
		t.Fatal(err)
	}
	r := report.Results[0]
	examples := r.Counterexamples
	for _, c := range r.Conditions {
		examples = append(examples, c.Counterexample)
	}
	for _, c := range examples {
		replay := runOne(t, parse(t, c.Scenario), consumer)
		if !replay.OK() || replay.Verdict != c.Verdict || !slices.ContainsFunc(replay.Causes, func(cause check.Cause) bool { return cause.Text == c.Cause }) {
			t.Errorf("this replays as %s %v, not %s:\n%s", replay.Verdict, replay.Notes, c.Verdict, c.Scenario)
		}
	}
	return r
}

// losing lists the phases in which a fault loses records.
func losing(r explore.Result) (phases []string) {
	for _, w := range r.Windows {
		if w.Verdicts[check.Loses] > 0 && !slices.Contains(phases, w.Where) {
			phases = append(phases, w.Where)
		}
	}
	return phases
}

func conditionNames(r explore.Result) (names []string) {
	for _, c := range r.Conditions {
		names = append(names, c.Name)
	}
	return names
}

func TestGuarantees(t *testing.T) {
	for _, c := range []struct {
		consumer, yaml string
		depth          int
		want           explore.Guarantee
		conditions     []string
	}{
		{"direct-atomic", referenceWork, 1, explore.ExactlyOnce, []string{"swallowed-failure"}},
		{"direct-atomic", smallWork, 2, explore.ExactlyOnce, []string{"swallowed-failure"}},
		{"structured", referenceWork + "config: {sink: upsert}", 1, explore.ExactlyOnce, nil},
		{"structured", smallWork, 1, explore.AtLeastOnce, nil},
		{"direct-manual", referenceWork, 1, explore.AtLeastOnce, []string{"swallowed-failure"}},
		{"direct-checkpoint", referenceWork, 1, explore.AtLeastOnce, []string{"swallowed-failure"}},
		{"direct-store", referenceWork, 1, explore.AtLeastOnce, []string{"swallowed-failure"}},
		{"direct-auto", referenceWork, 1, explore.None, []string{"lag"}},
		{"direct-auto", smallWork + "config: {sink: upsert}", 1, explore.AtMostOnce, []string{"lag"}},
	} {
		t.Run(c.consumer, func(t *testing.T) {
			r := exploreOne(t, c.yaml, c.consumer, sim.ExploreOptions{Plan: explore.Plan{Depth: c.depth}})
			if diff := cmp.Diff(c.conditions, conditionNames(r)); r.Guarantee != c.want || diff != "" {
				t.Errorf("got %s, want %s; conditions (-want +got):\n%s", r.Guarantee, c.want, diff)
			}
		})
	}
}

func TestAutoCommitLosesToAKillOnlyWhenItCannotKeepUp(t *testing.T) {
	for config, want := range map[string]bool{
		"{}":                false,
		"{record.cost: 4s}": true,
		"{spark.streaming.kafka.maxRatePerPartition: 1, batch.interval: 1s, auto.commit.interval.ms: 1000}": true,
	} {
		r := exploreOne(t, "topics: {orders: 1}\ntraffic: [{records: 4}, {records: 4, at: 6s}]\nconfig: "+config, "direct-auto", sim.ExploreOptions{})
		got := slices.ContainsFunc(r.Windows, func(w explore.Window) bool { return w.Fault == explore.KindKill && w.Verdicts[check.Loses] > 0 })
		if got != want {
			t.Errorf("%s: a kill loses: %v", config, got)
		}
	}
}

func TestReceiverLosesWithAQuickTimer(t *testing.T) {
	r := exploreOne(t, smallWork+"config: {auto.commit.interval.ms: 1000}", "receiver", sim.ExploreOptions{})
	if r.Guarantee != explore.None || !slices.ContainsFunc(r.Counterexamples, func(c explore.Counterexample) bool { return c.Mechanism == check.CommitBeforeOutput }) {
		t.Errorf("got %s with %v", r.Guarantee, r.Counterexamples)
	}
}

func TestWALLosesOnlyBeforeTheFirstCheckpoint(t *testing.T) {
	r := exploreOne(t, smallWork, "receiver-wal", sim.ExploreOptions{})
	if diff := cmp.Diff([]string{"before the first checkpoint"}, losing(r)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	worst := r.Counterexamples[0]
	small := parse(t, worst.Scenario)
	if worst.Mechanism != check.WALBeforeCheckpoint || small.Topics["orders"] != 1 || small.Traffic[0].Records != 2 || len(small.Faults) != 1 {
		t.Errorf("want two records, since the last is read again, and one fault; got %s:\n%s", worst.Mechanism, worst.Scenario)
	}
}

func TestRealDefaultsShowAnEarlyCrashAsACondition(t *testing.T) {
	job := &config.Layer{Source: "job.conf", Values: spec.Config{"ssl.key.password": "hunter2"}}
	r := exploreOne(t, "topics: {orders: 1}\ntraffic: [{records: 5, at: 40s}]", "direct-checkpoint", sim.ExploreOptions{Options: sim.Options{Job: job}})
	if diff := cmp.Diff([]string{"swallowed-failure", "early-crash", "dropped-checkpoint"}, conditionNames(r)); r.Guarantee != explore.AtLeastOnce || diff != "" {
		t.Errorf("got %s (-want +got):\n%s", r.Guarantee, diff)
	}
	if text, _ := json.Marshal(r); strings.Contains(string(text), "hunter2") {
		t.Error("the result holds a password")
	}
}

func TestARateLimitThatNeverBindsShowsAsACondition(t *testing.T) {
	for settings, want := range map[string]bool{
		"": false, "spark.streaming.kafka.maxRatePerPartition: 1000": true, "spark.streaming.backpressure.enabled: true": true,
	} {
		r := exploreOne(t, smallWork+"config: {"+settings+"}", "direct-auto", sim.ExploreOptions{})
		if got := slices.Contains(conditionNames(r), "backlog"); got != want {
			t.Errorf("with {%s}: got the conditions %v", settings, conditionNames(r))
		}
	}
}

// Exploring takes the two ends of a fetch for one crash point.
func TestACrashDoesTheSameHarmBeforeAndAfterAFetch(t *testing.T) {
	for _, fault := range []string{"kill", "power-loss", "kill, target: executor", "stop"} {
		for nth := 1; nth <= 6; nth++ {
			var counts [2][]check.Counts
			for i, side := range []string{"before", "after"} {
				text := fmt.Sprintf("%sconfig: {auto.commit.interval.ms: 1000}\nfaults: [{do: %s, %s: fetch, nth: %d}]", smallWork, fault, side, nth)
				s, err := spec.Parse("fetch.yaml", []byte(text))
				if err != nil {
					t.Fatal(err)
				}
				report, err := sim.Run(t.Context(), s, scenarios.Consumers(), sim.Options{})
				if err != nil {
					t.Fatal(err)
				}
				for _, r := range report.Results {
					counts[i] = append(counts[i], r.Counts)
				}
			}
			if diff := cmp.Diff(counts[0], counts[1]); diff != "" {
				t.Errorf("%s at fetch %d (-before +after):\n%s", fault, nth, diff)
			}
		}
	}
}

func TestWhatCannotVouchIsInconclusive(t *testing.T) {
	for _, rest := range []string{"config: {auto.offset.reset: latest}", "config: {spark.speculation: true}", "faults: [{do: kill, after: output, nth: 9}]"} {
		if r := exploreOne(t, tenRecords+rest, "direct-atomic", sim.ExploreOptions{}); r.Guarantee != explore.Inconclusive || len(r.Notes) == 0 {
			t.Errorf("%s: got %s, notes %v", rest, r.Guarantee, r.Notes)
		}
	}
}

func TestReportDoesNotDependOnCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var texts []string
	for _, procs := range []int{1, 8} {
		runtime.GOMAXPROCS(procs)
		text, _ := json.MarshalIndent(exploreOne(t, smallWork, "direct-checkpoint", sim.ExploreOptions{Plan: explore.Plan{Random: 100}}), "", " ")
		texts = append(texts, string(text))
	}
	if diff := cmp.Diff(texts[0], texts[1]); diff != "" {
		t.Errorf("(-1 core +8 cores):\n%s", diff)
	}
}

func TestACounterexampleFromARandomPlanSaysSo(t *testing.T) {
	r := exploreOne(t, smallWork, "direct-atomic", sim.ExploreOptions{Plan: explore.Plan{Random: 20}})
	if len(r.Counterexamples) == 0 {
		t.Fatal("no plan did harm")
	}
	for _, c := range r.Counterexamples {
		if c.Fault != "random plan" || c.Where != "anywhere" {
			t.Errorf("%s is put down to %q, %q", c.Mechanism, c.Fault, c.Where)
		}
	}
}

func TestShardsShareOutTheTrialsThatAreRun(t *testing.T) {
	var runs atomic.Int64
	counting := func(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions) (*history.History, error) {
		runs.Add(1)
		return virtual.Run(ctx, s, p, options)
	}
	whole, sum := exploreOne(t, smallWork, "direct-atomic", sim.ExploreOptions{}).Trials, 0
	for shard := 1; shard <= 3; shard++ {
		runs.Store(0)
		r := exploreOne(t, smallWork, "direct-atomic", sim.ExploreOptions{Options: sim.Options{World: counting}, Plan: explore.Plan{Shard: shard, Shards: 3}})
		if sum += r.Trials - 1; shard > 1 && int64(r.Trials) != runs.Load() { // the first also tries conditions
			t.Errorf("shard %d reports %d trials after %d runs", shard, r.Trials, runs.Load())
		}
	}
	if sum != whole-1 { // each shard makes the run that lists the steps
		t.Errorf("the shards ran %d trials with a fault, the whole %d", sum, whole-1)
	}
}

func TestSpentBudgetSaysWhatWasLeft(t *testing.T) {
	whole := exploreOne(t, smallWork, "direct-atomic", sim.ExploreOptions{}).Trials
	r := exploreOne(t, smallWork, "direct-atomic", sim.ExploreOptions{Budget: time.Nanosecond, Plan: explore.Plan{Depth: 2, Random: 5}})
	if r.Trials != 1 || r.Untried != whole-1+5 || r.Guarantee != explore.Inconclusive || !strings.Contains(strings.Join(r.NotTried, "\n"), "a second fault") {
		t.Errorf("got %s after %d trials, with %d untried: %v", r.Guarantee, r.Trials, r.Untried, r.NotTried)
	}
}

func TestTheScenariosOwnFaultVouchesForNothing(t *testing.T) {
	r := exploreOne(t, smallWork+"faults: [{do: kill, at: 12s}]", "receiver-wal", sim.ExploreOptions{Budget: time.Nanosecond})
	if r.Guarantee != explore.Inconclusive {
		t.Errorf("got %s after %d trials", r.Guarantee, r.Trials)
	}
}

func TestHaltKeepsTheTrialsSoFar(t *testing.T) {
	halt := make(chan struct{})
	r := exploreOne(t, referenceWork, "direct-manual", sim.ExploreOptions{Halt: halt, Progress: func(_ string, trials, planned int) {
		if trials == 10 && planned > trials {
			close(halt)
		}
	}})
	if r.Trials < 10 || r.Untried == 0 {
		t.Errorf("got %d trials and %d untried", r.Trials, r.Untried)
	}
}
