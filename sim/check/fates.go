package check

import (
	"cmp"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A Fate is what became of a record.
type Fate string

// The fates. Those that are harm are also the values of Cause.Harm.
const (
	FateDelivered  Fate = "delivered"
	FateDuplicated Fate = "duplicated"
	FateLost       Fate = "lost"
	FateStalled    Fate = "stalled"
	FateExpired    Fate = "expired"
	FateSkipped    Fate = "skipped"
	FateNotOwed    Fate = "not-owed" // and not in the sink
	FatePhantom    Fate = "phantom"  // aborted, yet in the sink, once or more
)

// A Stretch is a run of records that share a fate.
type Stretch struct {
	history.Range
	// Era counts the times that the topic had been recreated when they were produced.
	Era  int          `json:"era,omitempty"`
	IDs  history.Span `json:"ids"`
	Fate Fate         `json:"fate"`
}

// Fates gives every produced record's fate, in order of partition, era and
// offset. The gaps between stretches are transaction markers.
func Fates(h *history.History) []Stretch {
	r := replayed(NewLog(h))
	f := r.fates()
	var stretches []Stretch
	for fate, ids := range map[Fate]set{
		FateDelivered:  minus(both(f.held, r.produced.flat()), f.duplicated, f.aborted),
		FateDuplicated: minus(f.duplicated, f.aborted),
		FateLost:       f.lost,
		FateStalled:    f.stalled,
		FateExpired:    f.expired,
		FateSkipped:    f.skipped,
		FateNotOwed:    minus(r.produced.flat(), f.owed, f.held),
		FatePhantom:    f.aborted,
	} {
		for _, s := range ids {
			r.eachSegment(s, func(p *partitionLog, piece segment) {
				stretches = append(stretches, Stretch{Range: p.rangeOf(piece), Era: piece.era, IDs: piece.span, Fate: fate})
			})
		}
	}
	slices.SortFunc(stretches, func(a, b Stretch) int {
		return cmp.Or(a.Compare(b.Partition), cmp.Compare(a.IDs.From, b.IDs.From))
	})
	return stretches
}

// fates sorts the records at the end of a replay.
type fates struct {
	owed, held set
	// An owed record that is not held is either skipped or absent, and an
	// absent one is lost, stalled or expired.
	skipped, absent        set
	lost, stalled, expired set
	duplicated             set
	// The two kinds of phantom.
	aborted, invented set
}

func (r *replay) fates() *fates {
	sink := &r.output
	if r.readback != nil {
		sink = r.readback
	}
	produced, aborted := r.produced.flat(), r.aborted.flat()
	f := &fates{owed: minus(produced, aborted, r.excused.flat()), held: sink.seen.flat()}
	f.aborted, f.invented = both(f.held, aborted), minus(f.held, produced)
	if !r.h.Upsert {
		f.duplicated = both(sink.again.flat(), produced)
	}
	unheld := minus(f.owed, f.held)
	f.skipped, f.absent = both(unheld, r.skipped.flat()), minus(unheld, r.skipped.flat())
	if len(f.absent) == 0 {
		return f
	}
	var passed growingSet
	passed.addAll(r.removedPassed.flat())
	for _, p := range r.states {
		passed.add(p.between(p.era, p.start, r.passed(p, r.resetOffset(p))))
	}
	f.expired = both(f.absent, r.removedEarly.flat())
	f.lost = minus(both(f.absent, passed.flat()), r.retained.flat())
	f.stalled = minus(f.absent, f.lost, f.expired)
	return f
}
