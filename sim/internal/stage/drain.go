package stage

import (
	"cmp"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	// crashLoopLives is how many lives in a row must fail, with no fault
	// and no progress, for the consumer to be in a crash loop.
	crashLoopLives = 3
	// patience is how much longer than its quiet period a consumer may wait
	// with nothing to show. It outlasts four fetches that time out.
	patience = 20 * time.Minute

	// A run that does this much is capped, like one that reaches its time limit.
	maxTurns           = 20_000_000
	maxEvents          = 5_000_000
	maxCheckpointBytes = 1 << 30
)

// drain decides when the run is over.
type drain struct {
	run *run

	limit   time.Duration
	calm    time.Duration // the last record or fault, as far as is known
	started time.Duration // the latest restart or end of a session, even if still to come
	changed time.Duration // the last output or new position
	worked  time.Duration // the end of the last long spell of World.Busy, or the batch after records were given up

	// On the wall clock: the last moment at which the consumer was seen to be
	// active, and the scheduler's idle time when that was noticed.
	active, idleThen time.Duration

	// Progress is a record that was not output before, or a position that is
	// higher than ever. Repeats are changes, but not progress.
	progressed  bool
	failedLives int
	seen        history.Set
	positions   map[placeKey]*placeState
}

type placeKey struct {
	place string
	history.Partition
}

type placeState struct{ last, highest int64 }

func (d *drain) begin() {
	d.positions = map[placeKey]*placeState{}
	d.troubleUntil(d.run.kafka.cluster.LastArrival())
	limit := d.calm + spec.DefaultLimit
	for _, f := range d.run.scenario.Faults {
		if f.Down != nil {
			limit += *f.Down
		}
	}
	d.limit = cmp.Or(d.run.scenario.Limit, limit)
	d.run.sched.At(0, d.watch)
}

func (d *drain) troubleUntil(t time.Duration) { d.calm = max(d.calm, t) }

// restartAt counts from just after t. A start on a tick then still gets the
// second tick after it, which sends the commit of the first.
func (d *drain) restartAt(t time.Duration) { d.started = max(d.started, t+1) }

func (d *drain) wasBusy(since time.Duration) {
	if now := d.run.now(); now-since >= d.run.program.Interval/2 {
		d.worked = max(d.worked, now)
	}
}

func (d *drain) output(ids []history.Span) {
	d.changed = d.run.now()
	for _, span := range ids {
		if d.seen.Add(span) > 0 {
			d.progressed = true
		}
	}
}

func (d *drain) committed(place string, positions []history.Position) {
	for _, p := range positions {
		state := d.positions[placeKey{place, p.Partition}]
		if state == nil {
			state = &placeState{-1, -1}
			d.positions[placeKey{place, p.Partition}] = state
		}
		if p.Offset != state.last {
			state.last, d.changed = p.Offset, d.run.now()
		}
		if p.Offset > state.highest {
			state.highest, d.progressed = p.Offset, true
		}
	}
}

// failed hears of a life that ended in an error.
func (d *drain) failed(l *life) {
	d.failedLives++
	if d.progressed || l.began < d.calm {
		d.failedLives = 0
	}
	d.progressed = false
	if d.failedLives >= crashLoopLives {
		d.run.end(history.CrashLoop)
	}
}

func (d *drain) watch() {
	r, p := d.run, d.run.program
	now, limit := r.now(), d.limit
	if len(r.sink.writes) > 0 {
		d.changed = now
	}
	settled := max(d.calm, d.started, d.changed)
	drainedAt := max(settled, d.worked) + p.Quiet
	rested := !r.platform.WallClock || d.rested(max(settled, d.worked))
	switch {
	case now >= drainedAt && r.life != nil && !r.life.busy() && rested:
		r.end(history.Drained)
	case now >= settled+p.Quiet+30*p.Interval+patience:
		if rested {
			r.end(history.Stuck)
		} else {
			r.end(history.Capped)
		}
	case now >= limit || r.sched.Turns() > maxTurns || len(r.history.Events) > maxEvents || r.history.Usage.CheckpointBytes > maxCheckpointBytes:
		r.end(history.Capped)
	case r.platform.WallClock:
		r.sched.At(min(now+p.Interval/7, limit), d.watch) // out of step with the ticks
	default:
		if drainedAt <= now {
			// Out of step with the ticks, at each of which a consumer may be briefly busy.
			drainedAt = now + p.Interval*5/8
		}
		r.sched.At(min(drainedAt, now+100*p.Interval, limit), d.watch)
	}
}

// rested reports whether the quiet period has passed in idle time alone. Time
// that went to a slow broker, disk or machine says nothing about the consumer.
func (d *drain) rested(active time.Duration) bool {
	s := d.run.sched
	active = min(active, s.Now())
	if active != d.active {
		d.active, d.idleThen = active, s.Idle()
	}
	return s.Idle()-d.idleThen >= d.run.program.Quiet && s.AtRest()
}
