package live_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/live"
)

// brisk is a scenario that takes about a second.
const brisk = `
topics: {orders: 3}
traffic:
  - {topic: orders, records: 3000}
  - {topic: orders, records: 3000, at: 10ms, over: 400ms}
` + shortTimers

const shortTimers = `config:
  batch.interval: 50ms
  record.cost: 0s
  spark.streaming.blockInterval: 20ms
  auto.commit.interval.ms: 50
  session.timeout.ms: 50
  zookeeper.session.timeout.ms: 50
  rebalance.backoff.ms: 30
`

// Each claim holds however the machine's load shifts the timing.
func TestGuaranteesOnTheWallClock(t *testing.T) {
	atLeastOnce := []string{"receiver-wal", "direct-manual", "direct-checkpoint", "direct-store", "direct-atomic", "structured"}
	kafka := []string{"direct-auto", "direct-manual"}
	var all sync.WaitGroup
	for _, c := range []struct {
		name, faults string
		consumers    []string
		repeat       []string // consumers that must duplicate
		clean        bool
		world        live.World
	}{
		{name: "no fault", faults: "[]", clean: true},
		{name: "no fault, remote", faults: "[]", clean: true, world: live.World{Server: connect(t)}},
		{name: "kill after output", faults: "[{do: kill, after: output, down: 10ms}]", consumers: atLeastOnce[1:],
			repeat: []string{"direct-manual", "direct-store", "structured"}, world: live.World{Fsync: true}},
		{name: "kill after a checkpoint", faults: "[{do: kill, after: checkpoint, nth: 1, down: 0s}]", consumers: []string{"receiver-wal", "direct-checkpoint"}},
		{name: "executor kill", faults: "[{do: kill, target: executor, during: output, records: 7, down: 20ms}]", consumers: atLeastOnce},
		{name: "slow commit", faults: "[{do: slow, on: commit, by: 120ms}]", consumers: kafka, clean: true},
		{name: "broker down", faults: "[{do: broker-down, at: 100ms, for: 150ms}]", consumers: atLeastOnce, clean: true},
	} {
		all.Go(func() {
			t.Run(c.name, func(t *testing.T) {
				c.world.Dir = newWorld(t).Dir
				report := run(t, parse(t, brisk+"faults: "+c.faults), sim.Options{World: c.world.Run, Consumers: c.consumers, AtOnce: true})
				for _, r := range report.Results {
					want := check.Counts{Produced: 6000, Owed: 6000, Reordered: r.Reordered}
					if !c.clean && r.Consumer != "direct-atomic" {
						want.Duplicated = r.Duplicated
					}
					if diff := cmp.Diff(want, r.Counts); diff != "" || r.Verdict == check.Inconclusive {
						t.Errorf("%s: %s %v %v (-want +got):\n%s", r.Consumer, r.Verdict, r.Notes, r.Causes, diff)
					}
					if slices.Contains(c.repeat, r.Consumer) && r.Duplicated == 0 {
						t.Errorf("%s repeated nothing, so its memory outlived the kill", r.Consumer)
					}
					if slices.Contains(check.Kinds(r.Findings), string(check.BeyondEnd)) {
						t.Errorf("%s: the history lags behind the log: %v", r.Consumer, r.Findings)
					}
				}
			})
		})
	}
	all.Wait()
}

// A machine that stands still for longer than the quiet period must not make a consumer look stalled.
func TestAPauseIsNoDrain(t *testing.T) {
	pausing := func(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions) (*history.History, error) {
		paused := *p
		paused.Main = func(w world.World) error {
			w.Go(func() {
				w.Sleep(p.Interval * 3 / 2)
				time.Sleep(3 * p.Quiet) // holds up every task
			})
			return p.Main(w)
		}
		return newWorld(t).Run(ctx, s, &paused, options)
	}
	s := parse(t, `
topics: {orders: 1}
traffic: [{topic: orders, records: 30}]
config: {batch.interval: 50ms, record.cost: 0s, maxOffsetsPerTrigger: 10}
consumers: [structured]`)
	if r := run(t, s, sim.Options{World: pausing}).Results[0]; r.Verdict != check.Clean {
		t.Errorf("the verdict is %s: %v", r.Verdict, r.Causes)
	}
}

func TestTopicsServeSeveralRuns(t *testing.T) {
	s := parse(t, "topics: {orders: 2}\ntraffic: [{topic: orders, records: 30}]\nconsumers: [direct-auto]")
	w := newWorld(t)
	w.VirtualClock = true
	topics, err := w.Open(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	defer topics.Close()
	for range 2 { // the second would find the first one's commit, were the group the same
		r := run(t, s, sim.Options{World: func(ctx context.Context, _ *spec.Scenario, p *world.Program, o world.RunOptions) (*history.History, error) {
			return topics.Run(ctx, p, o, nil)
		}}).Results[0]
		if r.Verdict != check.Clean || r.Produced != 30 {
			t.Errorf("%s, with %+v", r.Verdict, r.Counts)
		}
	}
}

// onFirst calls do once, when the brokers get a request of this kind.
func onFirst(fake *kfake.Cluster, key kmsg.Key, do func()) {
	once := sync.OnceFunc(do)
	fake.ControlKey(key.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		once()
		return nil, nil, false
	})
}

func TestAnInterruptLeavesNothing(t *testing.T) {
	for _, key := range []kmsg.Key{kmsg.CreateTopics, kmsg.Produce, kmsg.Fetch, kmsg.OffsetCommit} {
		t.Run(key.Name(), func(t *testing.T) {
			t.Parallel()
			fake, w := startFake(t), newWorld(t)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			var err error
			if w.Server, err = remote.Connect(ctx, remote.Config{Brokers: fake.ListenAddrs()}); err != nil {
				t.Fatal(err)
			}
			onFirst(fake, key, interrupt)
			_, err = sim.Run(ctx, parse(t, brisk), scenarios.Consumers(), sim.Options{World: w.Run, AtOnce: true})
			if !errors.Is(err, context.Canceled) {
				t.Errorf("got the error %v", err)
			}
			if err := w.Server.Close(); err != nil {
				t.Error(err)
			}
			if left := names(t, fake); len(left) > 0 {
				t.Errorf("the cluster still has %v", left)
			}
		})
	}
}

func TestALostClusterIsNoVerdict(t *testing.T) {
	t.Parallel()
	fake, w := startFake(t), newWorld(t)
	var err error
	if w.Server, err = remote.Connect(t.Context(), remote.Config{Brokers: fake.ListenAddrs(), Timeout: 2 * time.Second}); err != nil {
		t.Fatal(err)
	}
	fake.ControlKey(kmsg.Fetch.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		fake.KeepControl()
		return nil, errors.New("hang up"), true
	})
	report, err := sim.Run(t.Context(), parse(t, brisk), scenarios.Consumers(), sim.Options{World: w.Run, Consumers: []string{"receiver-wal"}})
	if report != nil || err == nil || !strings.Contains(err.Error(), "gave up on the brokers after 2s") {
		t.Errorf("got the report %v and the error %v", report, err)
	}
	if err := w.Server.Close(); err != nil {
		t.Error(err)
	}
}
