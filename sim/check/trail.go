package check

import (
	"sort"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A trail keeps the turning points of a partition, with the state of things
// at each, so that harm can be explained afterwards.
type trail struct {
	moves    []move
	resumes  []resume
	removals []removal
}

// A move is a change in the position that a restart would use. A Recreate is
// one too: the same offset then stands for other records.
type move struct {
	event   int
	place   int   // or none
	offset  int64 // or none
	reached int64 // by the output, or none
	// oneShort means that the offset was the last done, not the next.
	oneShort  bool
	beyondEnd bool // of the log as it then was
}

// A habit tells whether a place is given the last offset done as a rule. A
// write that merely lags can look so by chance, but catches up in the end.
type habit struct {
	shortLead int // short writes less the others
	lastShort bool
	// past counts the writes that were one above the output, and notPast the others.
	past, notPast int
}

func (h habit) onePast() bool { return h.past > 1 && h.notPast == 0 }

func (h *habit) add(short bool) {
	h.lastShort = short
	if short {
		h.shortLead++
	} else {
		h.shortLead--
	}
}

func (h habit) oneShort() bool { return h.lastShort && h.shortLead > 0 }

// A resume is one partition's share of a Resume event.
type resume struct {
	event      int
	offset     int64
	reached    int64
	start, end int64 // of the log
	move       int   // the last before it, or none
	// reading is the offset that a running reader jumped from, or none.
	reading int64
	// unread is a place that held a position but that no restart reads, or none.
	unread       int
	unreadOffset int64
}

// outside reports whether the broker would have refused an offset.
func (to *resume) outside(offset int64) bool {
	return offset != none && (offset < to.start || offset > to.end)
}

// butTheLog says why an offset was outside.
func (to *resume) butTheLog(offset int64) string {
	if offset < to.start {
		return ", but the log began at " + number(to.start)
	}
	return ", but the log ended at " + number(to.end)
}

// A removal took ids from the log before the consumer had passed them.
type removal struct {
	event   int
	ids     span
	below   int64
	reached int64
}

func (r *replay) trackMove(p *partition, recreated bool) {
	place, offset := r.stored(p)
	last := move{place: none, offset: none}
	if n := len(p.moves); n > 0 {
		last = p.moves[n-1]
	}
	if last.place == place && last.offset == offset && (!recreated || place == none) {
		return
	}
	next := move{event: r.now, place: place, offset: offset, reached: r.reachedOffset(p), beyondEnd: offset > p.end}
	if place != none && r.h.Events[r.now].Kind == history.Commit {
		next.oneShort = offset+1 == next.reached || offset+1 == p.blockEnd
		habit := &p.slots[place].habit
		habit.add(next.oneShort)
		if next.reached != none && offset == next.reached+1 {
			habit.past++
		} else if offset > 0 {
			habit.notPast++
		}
	}
	if p.moves == nil {
		p.moves = make([]move, 0, 16)
	}
	p.moves = append(p.moves, next)
}

func (r *replay) trackResume(p *partition, offset int64) {
	next := resume{
		event: r.now, offset: offset, reached: r.reachedOffset(p), start: p.start, end: p.end, move: len(p.moves) - 1,
		reading: p.reading, unread: none,
	}
	p.reading = offset
	for place, s := range p.slots {
		if s.offset != none && r.h.Places[place].Unread {
			next.unread, next.unreadOffset = place, s.offset
			break
		}
	}
	p.resumes = append(p.resumes, next)
}

// resumeBefore finds the last resume before an event, or none.
func (t *trail) resumeBefore(event int) int {
	return sort.Search(len(t.resumes), func(i int) bool { return t.resumes[i].event >= event }) - 1
}
