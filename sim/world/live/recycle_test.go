package live_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/live"
)

// A spoiler wipes each fetch as soon as it is recycled, as a later fetch might.
// Whoever reads it after that outputs phantoms.
type spoiler struct {
	live.World
	wiped atomic.Int64
}

func (s *spoiler) run(ctx context.Context, scenario *spec.Scenario, p *world.Program, o world.RunOptions) (*history.History, error) {
	spoiled := *p
	spoiled.Main = func(w world.World) error { return p.Main(spoiledWorld{w, spoiledKafka{w.Kafka(), s}}) }
	return s.Run(ctx, scenario, &spoiled, o)
}

type spoiledWorld struct {
	world.World
	kafka world.Kafka
}

func (w spoiledWorld) Kafka() world.Kafka { return w.kafka }

type spoiledKafka struct {
	world.Kafka
	by *spoiler
}

func (k spoiledKafka) Fetch(from []world.Position, want int, timeout time.Duration) ([]world.Fetched, error) {
	return k.FetchIf(func() bool { return true }, from, want, timeout)
}

func (k spoiledKafka) FetchIf(wanted func() bool, from []world.Position, want int, timeout time.Duration) ([]world.Fetched, error) {
	fetched, err := k.Kafka.FetchIf(wanted, from, want, timeout)
	for i, f := range fetched {
		if f.Release == nil {
			continue
		}
		fetched[i].Release = func() {
			for _, r := range f.Records {
				clear(r.Key)
				clear(r.Value)
			}
			clear(f.Records)
			k.by.wiped.Add(1)
			f.Release()
		}
	}
	return fetched, err
}

// Each partition takes more than one fetch, and a block has several runs.
const bulky = `
topics: {orders: 2}
traffic:
  - {topic: orders, records: 400, size: 6000}
  - {topic: orders, records: 6, at: 120ms}
` + shortTimers + `  spark.streaming.driver.writeAheadLog.rollingIntervalSecs: 1 # a run lasts until an unread log is deleted
`

func TestNoRecordIsReadOnceItIsRecycled(t *testing.T) {
	const kills = "faults: [{do: kill, target: executor, during: output, records: 3, down: 20ms}, {do: kill, before: output, nth: 2, down: 10ms}]"
	for name, c := range map[string]struct {
		more      string
		consumers []string
	}{
		"kills":        {kills, []string{"receiver", "receiver-wal", "direct-checkpoint", "direct-atomic", "structured"}},
		"print":        {"  outputs: print", []string{"direct-manual"}},
		"gaps allowed": {"  spark.streaming.kafka.allowNonConsecutiveOffsets: true", []string{"direct-manual"}},
		"a rate limit": {"  spark.streaming.receiver.maxRate: 3000\n" + kills, []string{"receiver", "receiver-wal"}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s, w := parse(t, bulky+c.more), &spoiler{World: newWorld(t)}
			w.VirtualClock = true
			want, got := run(t, s, sim.Options{Consumers: c.consumers}), run(t, s, sim.Options{Consumers: c.consumers, World: w.run})
			if diff := cmp.Diff(outcomes(want), outcomes(got)); diff != "" || w.wiped.Load() == 0 {
				t.Errorf("with %d fetches wiped (-virtual +spoiled):\n%s", w.wiped.Load(), diff)
			}
		})
	}
	for name, target := range map[string]string{"an executor": "target: executor, ", "the driver": ""} {
		t.Run("a kill of "+name+" on the wall clock", func(t *testing.T) {
			t.Parallel()
			s, w := parse(t, bulky+"faults: [{do: kill, "+target+"during: output, records: 1, down: 10ms}]"), &spoiler{World: newWorld(t)}
			for _, r := range run(t, s, sim.Options{Consumers: []string{"receiver-wal", "direct-atomic", "structured"}, World: w.run, AtOnce: true}).Results {
				if r.Phantom > 0 || r.Verdict == check.Inconclusive {
					t.Errorf("%s: %s, with %+v %v", r.Consumer, r.Verdict, r.Counts, r.Notes)
				}
			}
		})
	}
}
