// Package stage plays one scenario to one program and records the history. It
// is the part of world.World that does not depend on the platform: processes,
// steps, faults, the sink, and knowing when the run is over.
package stage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/spare"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/sched"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

type run struct {
	ctx      context.Context
	scenario *spec.Scenario
	program  *world.Program
	platform Platform
	options  world.RunOptions
	sched    *sched.Scheduler[taskState]
	history  *history.History

	life  *life // nil while the driver is down
	lives int   // of any process
	ended bool
	// unplaced has, for each partition whose start at `latest` is still to be
	// looked up, the offset below which nothing is owed so far.
	unplaced map[history.Partition]int64

	kafka  kafka
	group  group
	disks  disks
	sink   sink
	stores stores
	steps  steps
	faults faults
	drain  drain
}

// Run is a world.Runner on the given platform.
func Run(ctx context.Context, s *spec.Scenario, p *world.Program, platform Platform, options world.RunOptions) (h *history.History, err error) {
	r := &run{ctx: ctx, scenario: s, program: p, platform: platform, options: options}
	r.history = &history.History{Places: p.Places, Reset: p.Reset, Upsert: p.Upsert, ReadUncommitted: p.ReadUncommitted}
	defer borrowEvents(r.history)()
	r.kafka.run, r.group.run, r.disks.run, r.sink.run, r.stores.run = r, r, r, r, r
	r.steps.run, r.faults.run, r.drain.run = r, r, r

	if err := r.stores.open(); err != nil {
		return nil, err
	}
	defer func() {
		if err = errors.Join(err, r.disks.closeFiles(), r.stores.drop()); err != nil {
			h = nil
		}
	}()
	if err := r.kafka.connect(); err != nil {
		return nil, err
	}
	r.sched = sched.New[taskState](s.Seed, platform.WallClock)
	r.kafka.changed, r.sink.disturbed = r.sched.NewSignal(), r.sched.NewSignal()

	r.declareStart()
	if platform.WallClock {
		r.aside(r.kafka.feed)
	}
	r.faults.arm()
	r.sched.At(0, r.start)
	r.drain.begin()
	return r.history, r.sched.Run(ctx)
}

var spareEvents = spare.Pool[history.Event]{Least: 1, Most: 1 << 16}

// borrowEvents has h record into a list that an earlier run has grown. Growing
// a new one would be a third of all that a short run allocates.
func borrowEvents(h *history.History) (giveBack func()) {
	h.Events = spareEvents.Get(1)
	return func() {
		if used := h.Events; cap(used) <= spareEvents.Most {
			h.Events = slices.Clone(used)
			clear(used)
			spareEvents.Put(used)
		}
	}
}

// end closes the history.
func (r *run) end(how string) {
	r.kafka.advance()
	r.sink.settle()
	r.disks.survey()
	r.stores.readBack()
	r.faults.close()
	r.history.Usage.Requests = r.kafka.client.Requests()
	r.record(history.Event{Kind: history.End, Name: how})
	r.ended = true
	r.sched.Stop(nil)
}

// must ends the run if the harness itself failed. In a task it does not return then.
func (r *run) must(doing string, err error) {
	if err == nil {
		return
	}
	r.sched.Stop(cmp.Or(context.Cause(r.ctx), fmt.Errorf("%s: %w", doing, err)))
	if r.sched.Current() != nil {
		r.sched.Check()
	}
}

func (r *run) now() time.Duration {
	if r.sched == nil {
		return 0
	}
	return r.sched.Now()
}

// record adds an event. Where the order matters, output that is under way is
// recorded first, as far as it has got.
func (r *run) record(e history.Event) {
	if r.ended { // a request was still under way
		return
	}
	switch e.Kind {
	case history.Commit:
		r.sink.settle()
		r.drain.committed(e.Name, e.Positions)
	case history.Exit, history.Fault:
		r.sink.settle()
		r.unplaced = nil
	case history.Observe, history.Retained:
		r.sink.settle()
	case history.Output, history.Skip:
		r.drain.output(e.IDs)
	case history.Abandon: // the next batch, even an empty one, may store a position past the records
		r.drain.worked = r.now() + r.program.Interval
	}
	e.At = r.now()
	r.history.Add(e)
	if observe := r.platform.Observe; observe != nil && r.sched != nil {
		observe(&r.history.Events[len(r.history.Events)-1], r.sched.Idle())
	}
}

func (r *run) hasPlace(name string) bool {
	return slices.ContainsFunc(r.program.Places, func(p history.Place) bool { return p.Name == name })
}
