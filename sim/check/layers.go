package check

import (
	"cmp"
	"slices"
	"sort"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A layer answers one question, such as "which event fetched it last?", for
// every harmed record. Its marks are in order of id and do not overlap.
type layer []mark

// A mark gives some records an answer: an event, or a place in a trail.
type mark struct {
	span
	answer int
}

// A question names a layer.
type question int

const (
	firstFetch question = iota
	secondFetch
	lastFetch
	firstBlock
	firstUsedBlock
	secondUsedBlock
	lastWALBlock
	firstOutput
	secondOutput
	lastAbandon
	lastMissing // an Abandon for a missing block
	firstRetain // a Retain or Retained that lists it
	lastRetain
	retainedTwice // the first Retained that lists it more than once
	passingMove   // in trail.moves: the one since which it has been below the position
	passingJump   // in trail.resumes: the one since which reading has been above it
	oneShort      // in trail.resumes: the first to begin at it because the position is one short
	overrun       // the first Plan whose range has no record, and is followed by it
	layerCount
)

// ask answers a question for the run in hand, or returns none, and cuts the
// run to where the answer holds.
func (q *inquiry) ask(what question) int {
	if q.layers[what] == nil {
		built := q.build(what)
		q.layers[what] = &built
	}
	marks := *q.layers[what]
	i := sort.Search(len(marks), func(i int) bool { return marks[i].Until > q.run.From })
	if i == len(marks) {
		return none
	}
	if marks[i].From > q.run.From {
		q.cut(marks[i].From)
		return none
	}
	q.cut(marks[i].Until)
	return marks[i].answer
}

// below reports whether the run is below an id, and cuts it so that all or none is.
func (q *inquiry) below(bound id) bool {
	q.cut(bound)
	return q.run.From < bound
}

func (q *inquiry) cut(at id) {
	if at > q.run.From {
		q.run.Until = min(q.run.Until, at)
	}
}

func (q *inquiry) build(what question) layer {
	switch what {
	case firstFetch:
		return earliest(q.mentions(history.Fetch))
	case secondFetch:
		return earliest(repeats(q.mentions(history.Fetch)))
	case lastFetch:
		return latest(q.mentions(history.Fetch))
	case firstBlock:
		return earliest(q.mentions(history.Block))
	case firstUsedBlock:
		return earliest(q.usedBlocks())
	case secondUsedBlock:
		return earliest(repeats(q.usedBlocks()))
	case lastWALBlock:
		return latest(q.only(history.InWAL, q.mentions(history.Block)))
	case firstOutput:
		return earliest(q.mentions(history.Output))
	case secondOutput:
		return earliest(repeats(q.mentions(history.Output)))
	case lastAbandon:
		return latest(q.mentions(history.Abandon))
	case lastMissing:
		return latest(q.only(history.BlockMissing, q.mentions(history.Abandon)))
	case firstRetain:
		return earliest(q.mentions(history.Retain, history.Retained))
	case lastRetain:
		return latest(q.mentions(history.Retain, history.Retained))
	case retainedTwice:
		return earliest(q.listedTwice(q.looks))
	case passingMove:
		return q.crossings(func(p *partition, step func(int, int, int64)) {
			for i, m := range p.moves {
				step(i, m.event, m.offset)
			}
		})
	case passingJump:
		return q.crossings(func(p *partition, step func(int, int, int64)) {
			for i, to := range p.resumes {
				if to.offset <= to.end { // or else the broker refuses it
					step(i, to.event, to.offset)
				}
			}
		})
	case overrun:
		return earliest(q.overruns())
	default:
		return earliest(q.shortResumes())
	}
}

// note adds a mark, unless it concerns no harmed record.
func (q *inquiry) note(marks []mark, ids span, answer int) []mark {
	if until, harmed := runOf(q.harmed, ids.From); ids.From < ids.Until && (harmed || until < ids.Until) {
		return append(marks, mark{ids, answer})
	}
	return marks
}

// mentions marks the records of events with the event, in order of time.
func (q *inquiry) mentions(kinds ...history.Kind) (marks []mark) {
	named := make([]span, 0, 8)
	for i := range q.h.Events {
		if !slices.Contains(kinds, q.h.Events[i].Kind) {
			continue
		}
		named = q.recordsOf(i, named[:0])
		for _, ids := range named {
			marks = q.note(marks, ids, i)
		}
	}
	return marks
}

// usedBlocks leaves out the records that died with their driver before any output.
func (q *inquiry) usedBlocks() (used []mark) {
	blocks := q.mentions(history.Block)
	if len(blocks) == 0 || q.everRetained || q.untimed {
		return blocks
	}
	exits := q.exitsOf[history.Driver]
	output := make([]growingSet, len(exits)+1) // in each life
	life := func(m mark) *growingSet { return &output[sort.SearchInts(exits, m.answer)] }
	for _, m := range q.mentions(history.Output) {
		life(m).add(m.span)
	}
	for _, m := range blocks {
		for _, ids := range life(m).sift(set{m.span}, true) {
			used = append(used, mark{ids, m.answer})
		}
	}
	return used
}

// listedTwice marks the records that one event names more than once.
func (q *inquiry) listedTwice(events index) (marks []mark) {
	for _, i := range events {
		var listed tally
		listed.addAll(q.event(i).IDs)
		for _, ids := range listed.again.flat() {
			marks = q.note(marks, ids, i)
		}
	}
	return marks
}

// only keeps the marks whose events have a name.
func (q *inquiry) only(name string, marks []mark) []mark {
	return slices.DeleteFunc(marks, func(m mark) bool { return q.event(m.answer).Name != name })
}

// crossings follows a series of offsets in each partition, and marks the
// records that it ends above with the step that last took it there.
func (q *inquiry) crossings(walk func(p *partition, step func(i, event int, offset int64))) layer {
	var marks []mark
	for _, p := range q.states {
		inEra, was := 0, p.bound(0, 0)
		walk(p, func(i, event int, offset int64) {
			if era := p.eraAt(event); era != inEra {
				inEra, was = era, p.bound(era, 0)
			}
			is := p.bound(inEra, offset)
			marks = q.note(marks, span{From: was, Until: is}, i)
			marks = q.note(marks, span{From: is, Until: was}, none)
			was = is
		})
	}
	return latest(marks)
}

func (q *inquiry) shortResumes() (marks []mark) {
	for _, p := range q.states {
		for i, to := range p.resumes {
			if to.move == none {
				continue
			}
			// A checkpoint's position is where a batch begins, and so never short.
			m := p.moves[to.move]
			if m.oneShort && m.offset == to.offset && p.slots[m.place].habit.oneShort() && q.h.Places[m.place].Name != history.Checkpoint {
				marks = q.note(marks, p.between(p.eraAt(to.event), to.offset, to.offset+1), i)
			}
		}
	}
	return marks
}

func (q *inquiry) overruns() (marks []mark) {
	var gaps growingSet
	if !q.h.ReadUncommitted {
		gaps.addAll(q.aborted.flat())
	}
	for i := range q.h.Events {
		switch e := &q.h.Events[i]; e.Kind {
		case history.Compact:
			gaps.addAll(e.IDs)
		case history.Plan:
			for _, at := range e.Ranges {
				p := q.named(at.Partition)
				planned := p.between(p.eraAt(i), at.From, at.Until)
				next := planned.From
				if until, isGap := gaps.run(next); isGap {
					next = until
				}
				if at.Len() > 0 && next >= planned.Until {
					marks = q.note(marks, span{From: next, Until: next + 1}, i)
				}
			}
		}
	}
	return marks
}

// pieces cuts marks into the parts that earlier ones covered, or those that they did not.
func pieces(marks []mark, covered bool) (kept []mark) {
	var seen growingSet
	for _, m := range marks {
		seen.insert(m.span, func(piece span, held bool) {
			if held == covered {
				kept = append(kept, mark{piece, m.answer})
			}
		})
	}
	return kept
}

func repeats(marks []mark) []mark { return pieces(marks, true) }

// earliest keeps each record's first mark, and latest its last.
func earliest(marks []mark) layer {
	kept := pieces(marks, false)
	slices.SortFunc(kept, func(a, b mark) int { return cmp.Compare(a.From, b.From) })
	return kept
}

func latest(marks []mark) layer {
	slices.Reverse(marks)
	return earliest(marks)
}
