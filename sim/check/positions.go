package check

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A slot is what one place holds for one partition.
type slot struct {
	offset int64 // or none
	found  []FindingKind
	habit  habit
}

// place finds a declared place by name, or none.
func (r *replay) place(name string) int {
	for i := range r.h.Places {
		if r.h.Places[i].Name == name {
			return i
		}
	}
	return none
}

// stored returns the place that a restart would read and its position, or none.
func (r *replay) stored(p *partition) (place int, offset int64) {
	for i := range p.slots {
		if p.slots[i].offset != none && !r.h.Places[i].Unread {
			return i, p.slots[i].offset
		}
	}
	return none, none
}

// passed is the offset below which a restart would not read. A position
// outside the log is refused by the broker, so then only a Resume shows what
// the consumer jumps over.
func (r *replay) passed(p *partition, ifNoneStored int64) int64 {
	switch _, offset := r.stored(p); {
	case offset == none:
		return ifNoneStored
	case offset > p.end:
		return p.landed
	case offset < p.start:
		return max(offset, p.landed)
	default:
		return offset
	}
}

// resetOffset is where a restart begins when no place has a position.
func (r *replay) resetOffset(p *partition) int64 {
	switch r.h.Reset {
	case history.FromEarliest:
		return p.start
	case history.FromLatest:
		return p.end
	}
	return p.began
}

func (r *replay) commit(e *history.Event) {
	place := r.place(e.Name)
	if place == none {
		return
	}
	holding, assigned := r.holdings[e.Actor]
	for _, at := range e.Positions {
		p := r.state(at.Partition)
		if assigned && !holds(holding, at.Partition) {
			r.auditNonOwner(p, place, e.Actor, at.Offset)
		}
		if at.Offset > p.end {
			r.auditBeyondEnd(p, place, at.Offset, "written")
		}
		if at.Offset >= 0 && at.Offset < p.slots[place].offset {
			r.auditRewind(p, place, e.Actor, at.Offset)
		}
		r.store(p, place, at.Offset)
	}
}

func holds(holding []history.Position, name history.Partition) bool {
	return slices.ContainsFunc(holding, func(at history.Position) bool { return at.Partition == name })
}

func (r *replay) observe(e *history.Event) {
	place := r.place(e.Name)
	if place == none {
		return
	}
	for _, at := range e.Positions {
		p := r.state(at.Partition)
		r.store(p, place, at.Offset)
		p.observedBy = r.now + 1
	}
	for _, p := range r.states {
		if p.observedBy != r.now+1 {
			r.store(p, place, none)
		}
	}
}

// store sets a position. As in Kafka, a negative offset is no position.
func (r *replay) store(p *partition, place int, offset int64) {
	offset = max(offset, none)
	if p.slots[place].offset != offset {
		p.slots[place].offset = offset
		r.trackMove(p, false)
		r.auditAhead(p)
	}
}
