package check

import (
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A replay follows a history from start to end, keeping what is needed to
// count records and to audit positions.
type replay struct {
	*Log
	now    int // the event in hand
	states []*partition

	output    tally
	readback  *tally // nil without a Readback
	untimed   bool   // a Readback is all that is known of the output
	reordered growingSet
	fetched   growingSet
	skipped   growingSet
	excused   growingSet // exempt or compacted away
	retained  growingSet
	// A record that left the log is in one of these, by whether the consumer
	// had passed it by then. Most of either were output in good time.
	removedPassed, removedEarly growingSet
	// settled holds the records that a position may pass for good.
	settled growingSet

	holdings map[string][]history.Position // by actor, from its last Assign
	starts   int
	end      int // the End event, or none
	findings []Finding

	cost      Cost
	recovered bool
	downSince time.Duration
}

// none stands for an event, a place or an offset that does not exist.
const none = -1

// A partition is the state of one partition at the event in hand.
type partition struct {
	*partitionLog
	era        int
	start, end int64 // of the log
	slots      []slot
	// began is where the latest start began, and landed is the latest
	// Resume. One beyond the end is refused by the broker, and counts for neither.
	began, landed int64
	beganInStart  int
	// reading is where its reader will fetch next, or none if it has a new one.
	reading int64
	// reached follows the highest record that was output.
	reached id
	// safe is at or below the first record that a position must not pass.
	safe     id
	blockEnd int64 // of the latest block
	hasWAL   bool
	// observedBy is one more than the last Observe event that named the partition.
	observedBy int

	trail
}

func replayed(log *Log) *replay {
	r := newReplay(log)
	for r.now = range r.h.Events {
		r.apply(&r.h.Events[r.now])
	}
	return r
}

func newReplay(log *Log) *replay {
	r := &replay{Log: log, end: none, recovered: true, findings: []Finding{}}
	r.states = make([]*partition, 0, len(r.partitions))
	r.cost.Usage = log.h.Usage
	r.addStates()
	r.readBack()
	return r
}

func (r *replay) addStates() {
	for _, log := range r.partitions[len(r.states):] {
		p := &partition{partitionLog: log, slots: make([]slot, len(r.h.Places)), beganInStart: none, reading: none}
		for i := range p.slots {
			p.slots[i].offset = none
		}
		r.states = append(r.states, p)
		// An id that was never produced is no gap in the output.
		for i := 1; i < len(log.segments); i++ {
			r.settled.add(span{From: log.segments[i-1].Until, Until: log.segments[i].From})
		}
	}
}

func (r *replay) state(name history.Partition) *partition {
	number := r.named(name).number
	if number >= len(r.states) {
		r.addStates()
	}
	return r.states[number]
}

// readBack takes in the last Readback. What it holds without an Output event
// was output at an unknown time, so no position is ever ahead of it.
func (r *replay) readBack() {
	for i := len(r.h.Events) - 1; i >= 0 && r.readback == nil; i-- {
		if e := &r.h.Events[i]; e.Kind == history.Readback {
			r.readback = new(tally)
			r.readback.addAll(e.IDs)
		}
	}
	if r.readback == nil {
		return
	}
	var timed growingSet
	for i := range r.h.Events {
		if e := &r.h.Events[i]; e.Kind == history.Output {
			timed.addAll(e.IDs)
		}
	}
	r.untimed = len(timed.chunks) == 0
	r.settled.addAll(minus(r.readback.seen.flat(), timed.flat()))
}

func (r *replay) apply(e *history.Event) {
	switch e.Kind {
	case history.Produce, history.Marker:
		r.extend(e)
	case history.Delete:
		for _, at := range e.Positions {
			r.remove(r.state(at.Partition), at.Offset)
		}
	case history.Recreate:
		r.recreate(e.Name)
	case history.Compact:
		r.excused.addAll(e.IDs)
		r.settled.addAll(e.IDs)
	case history.Exempt:
		for _, at := range e.Positions {
			p := r.state(at.Partition)
			exempt := p.between(p.era, 0, min(at.Offset, p.end))
			r.excused.add(exempt)
			r.settled.add(exempt)
		}
	case history.Start:
		r.start(e)
	case history.Exit:
		if r.recovered {
			r.recovered, r.downSince = false, e.At
		}
	case history.Assign:
		if r.holdings == nil {
			r.holdings = map[string][]history.Position{}
		}
		r.holdings[e.Actor] = e.Positions
		for _, at := range e.Positions {
			r.state(at.Partition).reading = none
		}
	case history.Resume:
		r.resume(e)
	case history.Fetch:
		for _, at := range e.Ranges {
			p := r.state(at.Partition)
			ids := p.between(p.era, at.From, at.Until)
			r.cost.Reread += ids.Len() - r.fetched.add(ids)
			p.reading = at.Until
		}
	case history.Block:
		for _, at := range e.Ranges {
			p := r.state(at.Partition)
			p.blockEnd, p.hasWAL = at.Until, p.hasWAL || e.Name == history.InWAL
		}
	case history.Output:
		r.write(e)
	case history.Skip:
		r.skipped.addAll(e.IDs)
		r.settled.addAll(e.IDs)
	case history.Commit:
		r.commit(e)
	case history.Observe:
		r.observe(e)
	case history.Retain:
		r.retained.addAll(e.IDs)
	case history.Retained:
		r.retained = growingSet{}
		r.retained.addAll(e.IDs)
		for _, p := range r.states {
			p.safe = 0
			r.auditAhead(p)
		}
	case history.End:
		r.end = r.now
	}
}

// extend moves a log's end past new records or a marker.
func (r *replay) extend(e *history.Event) {
	if len(e.Ranges) == 0 {
		return
	}
	at := e.Ranges[0]
	p := r.state(at.Partition)
	if e.Kind == history.Marker {
		p.end = max(p.end, at.From+1)
		return
	}
	p.end = max(p.end, at.Until)
	if e.Name == history.Aborted {
		r.settled.addAll(e.IDs)
	}
	for i := range p.slots {
		if p.slots[i].offset > at.From {
			r.auditAhead(p)
			break
		}
	}
}

// remove takes the records below an offset out of the log.
func (r *replay) remove(p *partition, below int64) {
	below = min(below, p.end)
	if below <= p.start {
		return
	}
	passed := min(max(r.passed(p, p.began), p.start), below)
	early := p.between(p.era, passed, below)
	r.removedPassed.add(p.between(p.era, p.start, passed))
	r.removedEarly.add(early)
	r.settled.add(early)
	p.removals = append(p.removals, removal{event: r.now, ids: early, below: below, reached: r.reachedOffset(p)})
	p.start = below
}

func (r *replay) recreate(topic string) {
	for _, p := range r.states {
		if p.Topic != topic {
			continue
		}
		r.remove(p, p.end)
		p.era = p.eraAt(r.now)
		p.start, p.end, p.began, p.landed, p.blockEnd = 0, 0, 0, 0, 0
		r.trackMove(p, true)
	}
}

func (r *replay) start(e *history.Event) {
	if e.Name == history.Executor || history.IsWorker(e.Actor) {
		return
	}
	r.starts++
	if r.starts > 1 {
		r.auditDiverged()
		for _, p := range r.states {
			p.reading = none
		}
	}
}

func (r *replay) resume(e *history.Event) {
	place := r.place(e.Name)
	for _, at := range e.Positions {
		p := r.state(at.Partition)
		if p.beganInStart != r.starts && at.Offset <= p.end {
			p.began, p.beganInStart = at.Offset, r.starts
		}
		if at.Offset <= p.end {
			p.landed = at.Offset
		} else if place != none {
			r.auditBeyondEnd(p, place, at.Offset, "read")
		}
		r.trackResume(p, at.Offset)
	}
}

func (r *replay) write(e *history.Event) {
	for _, ids := range e.IDs {
		r.settled.add(ids)
		r.output.seen.insert(ids, func(piece span, held bool) {
			if held {
				r.output.again.add(piece)
			} else {
				r.firstOutput(piece, e.At)
			}
		})
	}
}

func (r *replay) firstOutput(ids span, at time.Duration) {
	if !r.recovered && at > r.downSince {
		r.recovered, r.cost.Recovery = true, max(r.cost.Recovery, at-r.downSince)
	}
	r.eachSegment(ids, func(log *partitionLog, piece segment) {
		if p := r.states[log.number]; piece.From < p.reached {
			r.reordered.add(piece.span)
		} else {
			p.reached = piece.Until
		}
	})
}

// reachedOffset is the offset after the highest record that was output from
// the present log, or none.
func (r *replay) reachedOffset(p *partition) int64 {
	if p.reached <= p.bound(p.era, 0) {
		return none
	}
	return p.offsetOf(p.reached-1) + 1
}
