package receiver_test

import (
	"fmt"
	"testing"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

var crashes = map[string]spec.Fault{
	"kill":          {Do: spec.Kill},
	"executor kill": {Do: spec.Kill, Target: spec.TargetExecutor},
	"power loss":    {Do: spec.PowerLoss},
	"stop":          {Do: spec.Stop},
}

// sweep crashes the consumer after each step that follows its first checkpoint.
func sweep(t *testing.T, s *spec.Scenario, crash string, visit func(where string, r result)) {
	t.Helper()
	for nth := 1; ; nth++ {
		trial, fault := *s, crashes[crash]
		fault.After, fault.Nth = spec.AnyStep, nth
		trial.Faults = []spec.Fault{fault}
		r := play(t, &trial)
		if r.Faults[0].State != history.Fired {
			return
		}
		for _, e := range r.History.Events {
			if e.Kind == history.Fault {
				break
			}
			if e.Kind == history.Note && e.Name == "checkpoint" {
				visit(fmt.Sprintf("%s after step %d", crash, nth), r)
				break
			}
		}
	}
}

func TestNoCrashAfterTheFirstCheckpointLosesWithTheWAL(t *testing.T) {
	// The logs roll and are cleaned several times within the run.
	const (
		work   = "topics: {orders: 2}\ntraffic: [{topic: orders, records: 12, at: 0s, over: 4800ms}]"
		config = recovers + "batch.interval: 1s, receivers: 2, " +
			"spark.streaming.receiver.writeAheadLog.rollingIntervalSecs: 1, spark.streaming.driver.writeAheadLog.rollingIntervalSecs: 1"
	)
	for crash := range crashes {
		t.Run(crash, func(t *testing.T) {
			t.Parallel()
			trials, repeats := 0, 0
			sweep(t, scenario(t, work, config, ""), crash, func(where string, r result) {
				if trials++; r.Verdict == check.Duplicates {
					repeats++
				} else if r.Verdict != check.Clean {
					t.Errorf("%s %s: %+v", where, r.Verdict, r.Causes)
				}
			})
			if trials < 100 || repeats == 0 {
				t.Errorf("only %d trials, %d of them with duplicates", trials, repeats)
			}
		})
	}
}

func TestTheLogsAreCleanedAsTheyRoll(t *testing.T) {
	files := map[world.Area]int{}
	c := consumer()
	build := c.Build
	c.Build = func(s *config.Settings) (world.Program, error) {
		p, err := build(s)
		survey := p.Survey
		p.Survey = func(disk func(world.Area) world.Files) world.Survey {
			for _, area := range []world.Area{world.WALArea, world.BlockLogArea} {
				names, _ := disk(area).List()
				files[area] = len(names)
			}
			return survey(disk)
		}
		return p, err
	}
	s := scenario(t, "topics: {orders: 1}\ntraffic: [{topic: orders, records: 100, at: 0s, over: 580s}]", recovers, "")
	if _, err := sim.Run(t.Context(), s, []world.Consumer{c}, sim.Options{}); err != nil {
		t.Fatal(err)
	}
	same(t, "files left after ten minutes", map[world.Area]int{world.WALArea: 1, world.BlockLogArea: 1}, files)
}

func BenchmarkTrial(b *testing.B) {
	const blocks = "topics: {orders: 3}\ntraffic: [{topic: orders, records: 300, at: 50ms, over: 60s}]"
	for _, c := range []struct{ name, work, config string }{
		{"300 blocks", blocks, ""},
		{"300 blocks, WAL", blocks, recovers},
		{"100k records", backlog(3, 100_000), "record.cost: 0"},
		{"100k records, WAL", backlog(3, 100_000), recovers + "record.cost: 0"},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := scenario(b, c.work, c.config, "{do: kill, at: 31s}")
			for b.Loop() {
				play(b, s)
			}
		})
	}
}
