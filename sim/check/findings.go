package check

import (
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// open reports whether a finding could still be made.
func (r *replay) open(kind FindingKind, p *partition, place int) bool {
	return !r.h.Places[place].Fixed && !slices.Contains(p.slots[place].found, kind)
}

func (r *replay) find(kind FindingKind, p *partition, place int, detail string) {
	p.slots[place].found = append(p.slots[place].found, kind)
	r.findings = append(r.findings, Finding{
		Kind: kind, Place: r.h.Places[place].Name, Partition: p.Partition, At: r.h.Events[r.now].At, Detail: detail,
	})
}

func (r *replay) placeName(place int) string { return placeName(r.h.Places[place].Name) }

func (r *replay) auditAhead(p *partition) {
	for place := range p.slots {
		if p.slots[place].offset != none && r.open(Ahead, p, place) {
			r.auditAheadOf(p, place, r.firstUnsafe(p))
		}
	}
}

// firstUnsafe finds the first id of the present log that a position must not pass.
func (r *replay) firstUnsafe(p *partition) id {
	p.safe = max(p.safe, p.bound(p.era, 0))
	for {
		until, held := r.settled.run(p.safe)
		if !held {
			until, held = r.retained.run(p.safe)
		}
		if !held {
			return p.safe
		}
		p.safe = until
	}
}

func (r *replay) auditAheadOf(p *partition, place int, unsafe id) {
	offset := p.slots[place].offset
	if unsafe >= p.bound(p.era, min(offset, p.end)) {
		return
	}
	state := "had not been output"
	if r.untimed || r.now == len(r.h.Events)-1 {
		state = "is not in the sink"
	}
	if p.hasWAL {
		state += ", and no restart would recover it from the WAL"
	}
	r.find(Ahead, p, place, fmt.Sprintf("%s held offset %d, but the record at %d %s",
		r.placeName(place), offset, p.offsetOf(unsafe), state))
}

func (r *replay) auditRewind(p *partition, place int, actor string, to int64) {
	if r.open(Rewind, p, place) {
		r.find(Rewind, p, place, fmt.Sprintf("%s moved %s back from offset %d to %d",
			actorName(actor), r.placeName(place), p.slots[place].offset, to))
	}
}

func (r *replay) auditNonOwner(p *partition, place int, actor string, offset int64) {
	if r.open(NonOwner, p, place) {
		r.find(NonOwner, p, place, fmt.Sprintf("%s wrote offset %d to %s while it did not hold the partition",
			actorName(actor), offset, r.placeName(place)))
	}
}

func (r *replay) auditBeyondEnd(p *partition, place int, offset int64, how string) {
	if r.open(BeyondEnd, p, place) {
		r.find(BeyondEnd, p, place, fmt.Sprintf("offset %d in %s was %s when the log ended at %d",
			offset, r.placeName(place), how, p.end))
	}
}

func (r *replay) auditDiverged() {
	for _, p := range r.states {
		for place, mine := range p.slots {
			for other, theirs := range p.slots {
				differ := mine.offset != none && theirs.offset != none && mine.offset != theirs.offset
				if differ && !r.h.Places[other].Fixed && r.open(Diverged, p, place) {
					r.find(Diverged, p, place, fmt.Sprintf("%s held offset %d at the restart, and %s held %d",
						r.placeName(place), mine.offset, r.placeName(other), theirs.offset))
				}
			}
		}
	}
}

// auditEnd holds each place against what the sink finally holds.
func (r *replay) auditEnd(f *fates) {
	unsafe := minus(f.absent, f.expired, r.retained.flat())
	held := both(f.held, r.produced.flat())
	drained := r.ending() == history.Drained
	for _, p := range r.states {
		first := p.bound(p.era, 0)
		last, hasOutput := lastOfStream(held, p.number)
		hasOutput = hasOutput && last >= first // of the present log
		if until, isUnsafe := runOf(unsafe, first); !isUnsafe {
			first = until
		}
		for place, s := range p.slots {
			if s.offset == none {
				if drained && hasOutput && r.open(Missing, p, place) {
					r.find(Missing, p, place, r.placeName(place)+" held no offset after the drain, although records had been output")
				}
				continue
			}
			if r.open(Ahead, p, place) {
				r.auditAheadOf(p, place, first)
			}
			if drained && hasOutput && last >= p.bound(p.era, s.offset) && r.open(Behind, p, place) {
				r.find(Behind, p, place, fmt.Sprintf("%s held offset %d after the drain, when output had reached %d",
					r.placeName(place), s.offset, p.offsetOf(last)+1))
			}
		}
	}
}

func lastOfStream(s set, stream int) (last id, ok bool) {
	next, _ := slices.BinarySearchFunc(s, stream, func(s span, stream int) int {
		if s.From.Stream() <= stream {
			return -1
		}
		return 1
	})
	if next == 0 || s[next-1].From.Stream() != stream {
		return 0, false
	}
	return s[next-1].Until - 1, true
}
