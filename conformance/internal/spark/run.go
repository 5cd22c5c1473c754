// Package spark runs a scenario on real Spark and a real broker, and records
// a history from what the sink and the places of positions really hold.
//
// The job runs in step with the scenario. Its streaming clock is set from
// here, and moves only when the job has done all that it can; the job also
// waits at each step of its work. So faults land where the scenario puts them
// however busy the machine is, and starting a JVM takes no scenario time.
package spark

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// ErrSlipped means that the machine was too slow for the few timers that stay
// on the wall clock. The run shows nothing, and may be tried again.
var ErrSlipped = errors.New("the timing slipped")

const (
	// longestRun caps a scenario's time, which passes no faster than real time.
	longestRun = 5 * time.Minute
	// longestStall is well below the session timeout of a group member.
	longestStall = 2 * time.Second
	// crashLoop is how many failures in a row, with no progress, end a run.
	crashLoop = 3
)

// A Lab is where scenarios run. It is safe for concurrent use.
type Lab struct {
	Spark   jvm.Module
	Brokers string
}

// A Result is the record of one run.
type Result struct {
	History      *history.History
	SparkVersion string
}

type run struct {
	Lab
	ctx     context.Context
	dir     string
	job     job
	program world.Program
	lanes   int // tasks that share a batch's cost
	topics  *topics
	faults  *faults
	history *history.History
	version string

	now           time.Duration
	changed       time.Duration // when the last event was recorded
	life          *life         // nil while the job is down
	restart       time.Duration
	downAfterStop time.Duration
	failures      int // since the last new record, fault or position

	rows       int // of the sink, recorded so far
	positions  map[string][]history.Position
	checkpoint []history.Position
	fromWAL    []history.Span // what the last start recovered
}

// Run tells a consumer its scenario. dir is an empty folder for its files,
// and the name of that folder starts the names of its topics and group.
func (lab Lab) Run(ctx context.Context, dir string, c Consumer) (Result, error) {
	topics, err := createTopics(ctx, lab.Brokers, dir, c.scenario)
	if err != nil {
		return Result{}, err
	}
	defer topics.close()
	r := &run{
		Lab: lab, ctx: ctx, dir: dir, program: c.program, topics: topics, faults: newFaults(c.scenario.Faults),
		job:       c.job.reading(lab.Brokers, topics),
		lanes:     min(len(topics.streams), c.program.Executors),
		positions: map[string][]history.Position{},
		history: &history.History{Streams: topics.streams, Places: c.program.Places,
			Reset: c.program.Reset, Upsert: c.program.Upsert, ReadUncommitted: c.program.ReadUncommitted},
	}
	ending, err := r.conduct()
	if r.life != nil {
		r.life.Kill()
	}
	if err == nil {
		err = r.readBack(ending)
	}
	r.record(history.Event{Kind: history.End, Name: ending})
	r.history.Faults = r.faults.statuses()
	return Result{r.history, r.version}, err
}

// conduct moves the clock from one event to the next, and returns how the run ended.
func (r *run) conduct() (ending string, err error) {
	for {
		if err := r.settle(); err != nil {
			return "", err
		}
		if err := r.observe(); err != nil {
			return "", err
		}
		if ending := r.ending(); ending != "" {
			return ending, nil
		}
		at, happen := r.next()
		if err := r.advance(at); err != nil {
			return "", err
		}
		if err := happen(); err != nil {
			return "", err
		}
	}
}

func (r *run) ending() string {
	switch l := r.life; {
	case r.now > longestRun:
		return history.Capped
	case r.topics.sending() || r.faults.active(r.now):
		return ""
	case r.failures >= crashLoop:
		return history.CrashLoop
	case l != nil && l.batch == nil && l.stopAsked.IsZero() && !l.stopping && r.now-r.changed > r.program.Quiet:
		return history.Drained
	}
	return ""
}

// next returns the earliest thing that waits for the clock.
func (r *run) next() (at time.Duration, happen func() error) {
	consider := func(t time.Duration, do func() error) {
		if happen == nil || t < at {
			at, happen = t, do
		}
	}
	if f := r.faults.nextTimed(); f != nil {
		consider(*f.At, func() error { return r.fire(f) })
	}
	l := r.life
	if l == nil {
		consider(r.restart, r.start)
		return at, happen
	}
	for _, slot := range []**waiter{&l.batch, &l.tick, &l.sleep} {
		if w := *slot; w != nil {
			consider(w.until, func() error {
				if slot == &l.tick {
					l.ticks++
				}
				*slot = nil
				r.answer(answer{ID: w.id})
				return nil
			})
		}
	}
	return at, happen
}

// advance moves the clock and sends the traffic that is due. While the job
// runs, at least as much real time passes, for the Kafka client's own timers.
func (r *run) advance(to time.Duration) error {
	if wait := to - r.now; r.life != nil && wait > 0 {
		began := time.Now()
		select {
		case <-time.After(wait):
		case <-r.ctx.Done():
			return r.ctx.Err()
		}
		if stall := time.Since(began) - wait; stall > longestStall {
			return fmt.Errorf("%w: the machine stalled for %v", ErrSlipped, stall)
		}
	}
	r.now = max(r.now, to)
	return r.topics.send(r.ctx, r.now, r.record)
}

func (r *run) record(e history.Event) {
	e.At, r.changed = r.now, r.now
	r.history.Add(e)
	if e.Kind == history.Produce || e.Kind == history.Fault || e.Kind == history.Observe {
		r.failures = 0
	}
}
