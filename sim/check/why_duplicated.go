package check

import (
	"strings"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A repeat holds the facts of some duplicated records.
type repeat struct {
	*inquiry
	p *partition
	// first and second are their outputs or, if those are unknown, their fetches.
	first, second int
	// back is the Resume between them that went back to the records, or nil.
	back *resume
	// exit is what came between first and back, or none.
	exit int
}

func (q *inquiry) duplicated() story {
	d := &repeat{inquiry: q, p: q.p, first: q.ask(firstOutput), second: q.ask(secondOutput)}
	timed := d.second != none
	block, again := q.ask(firstUsedBlock), q.ask(secondUsedBlock)
	// A driver that died while it logged a block recorded none, and only a look at the WAL shows it.
	if seen := q.ask(firstRetain); seen != none && seen < block && d.wentBack(seen, block) {
		block, again = seen, block
	}
	if again != none && (!timed || again < d.second) {
		if timed && d.first < again && d.wentBack(d.first, again) {
			if block < d.exit && d.exit < d.first && d.event(d.exit).Actor == history.Driver { // recovery did not wait for the receiver
				return d.receivedTwice(block, again)
			}
			return d.restarted()
		}
		if timed && d.first > again && !d.outlived(block, again) {
			// A later restart may yet have found the first block, so it is the last resort.
			if told := d.sameBlock(); told.mechanism != OutputRepeated {
				return told
			}
		}
		return d.receivedTwice(block, again)
	}
	if !timed {
		d.first, d.second = q.ask(firstFetch), q.ask(secondFetch)
	} else if told, ok := d.zombie(); ok {
		return told
	}
	switch {
	case timed && block != none && block < d.first:
		return d.sameBlock()
	case d.second != none && d.wentBack(d.first, d.second):
		return d.restarted()
	case timed && d.ask(firstRetain) != none: // from a block whose receiver died before it could tell
		return d.sameBlock()
	case timed:
		return d.retried()
	}
	return story{Unexplained, none, nil, func(v voice) string { return "the sink holds " + v.them + " more than once" }}
}

// wentBack looks between two events for a Resume at or below the records.
func (d *repeat) wentBack(after, before int) bool {
	d.back, d.exit = nil, none
	if d.run.era < len(d.p.eras) { // records that were fetched before a Recreate can be output after it
		before = min(before, d.p.eras[d.run.era].event)
	}
	i := d.p.resumeBefore(before)
	if i == none {
		return false
	}
	back := &d.p.resumes[i]
	if back.event < after || d.p.eraAt(back.event) != d.run.era || d.below(d.p.bound(d.run.era, back.offset)) {
		return false
	}
	d.back, d.exit = back, d.interruption(d.event(after).Actor, after, back.event)
	// Output goes on while a receiver is replaced or waits for its partitions,
	// so its end may have come earlier.
	if i > 0 && back.reading != none && d.event(d.p.resumes[i-1].event).At == d.event(back.event).At {
		i-- // it began outside the log, and jumped at once
	}
	for _, ends := range []index{d.exitsOf[history.Driver], d.workerExits, d.receiverStops} {
		if d.exit == none && i > 0 && history.IsWorker(d.event(back.event).Actor) {
			d.exit = ends.last(d.p.resumes[i-1].event, back.event)
		}
	}
	return true
}

func (d *repeat) zombie() (story, bool) {
	for _, output := range []int{d.second, d.first} {
		if d.trespassed(output) {
			lost := d.assignsOf[d.event(output).Actor].last(none, output)
			return story{Zombie, lost, []int{output, lost, d.first, d.second}, func(v voice) string {
				return d.actor(output) + " output " + v.them + " " + v.when + ", although its assignment of " + d.at(lost) + " did not include the partition"
			}}, true
		}
	}
	return story{}, false
}

// outlived reports whether a block could still be output when another was stored.
func (d *repeat) outlived(block, again int) bool {
	retained := d.ask(firstRetain)
	return d.exitsOf[history.Driver].first(block, again) == none || retained != none && retained < again
}

// receivedTwice is for records that were stored again before their first
// block was output.
func (d *repeat) receivedTwice(block, again int) story {
	since := block
	if fetch := d.ask(firstFetch); fetch != none && d.event(block).Kind == history.Retained { // the look follows the exit
		since = min(fetch, block)
	}
	if !d.wentBack(since, again) {
		if told, ok := d.inFlight(again); ok {
			return told
		}
		return story{BlockRedelivered, none, []int{again, block}, func(v voice) string {
			return v.theyWere + " stored in a second block " + v.when
		}}
	}
	if told, ok := d.oneShort(); ok {
		return told
	}
	events := []int{d.back.event, block, d.exit, again}
	if e := d.event(block); e.Name == history.InWAL || e.Kind == history.Retained {
		return story{WALAndRedelivery, d.back.event, events, func(v voice) string {
			return v.theyWere + " in the WAL" + d.butSource() + "; " + d.resumed(d.exit, d.back, "") +
				", so " + v.theyWere + " output from the WAL and again from Kafka"
		}}
	}
	return story{BlockRedelivered, d.back.event, events, func(v voice) string {
		return v.theyWere + " received" + d.butSource() + "; " + d.resumed(d.exit, d.back, "") +
			", so " + v.theyWere + " received again"
	}}
}

// inFlight is for records that were on their way into a block, or to the sink,
// when a Resume went back to them.
func (d *repeat) inFlight(before int) (story, bool) {
	fetch := d.ask(firstFetch)
	if again := d.ask(secondFetch); again == none || again > before || !d.wentBack(fetch, again) {
		return story{}, false
	}
	mechanism := Reread
	if d.ask(firstBlock) != none {
		mechanism = BlockRedelivered
	}
	return story{mechanism, d.back.event, []int{d.back.event, fetch, d.exit, before}, func(v voice) string {
		return v.theyWere + " already fetched" + d.butSource() + "; " + d.resumed(d.exit, d.back, "") + ", so " + v.theyWere + " fetched again"
	}}, true
}

// followed is the move whose position the Resume took, or nil.
func (d *repeat) followed() *move { return d.followedBy(d.p, d.back) }

func (q *inquiry) followedBy(p *partition, to *resume) *move {
	if to.move == none {
		return nil
	}
	m, source := &p.moves[to.move], q.event(to.event).Name
	if m.place == none || m.offset != to.offset || source == history.FromEarliest || source == history.FromLatest {
		return nil
	}
	return m
}

// source says what was stored when the Resume came.
func (d *repeat) source() string {
	if m := d.followed(); m != nil {
		return d.held(*m)
	}
	why, _ := d.whyReset(d.p, d.back)
	return why
}

func (d *repeat) butSource() string {
	return ", but " + strings.Replace(d.source(), ", but ", " and ", 1)
}

func (d *repeat) oneShort() (story, bool) {
	i := d.ask(oneShort)
	if i == none || d.p.resumes[i].offset != d.back.offset || d.followed() == nil {
		return story{}, false
	}
	m := d.followed()
	return story{PositionOneShort, d.back.event, []int{m.event, d.exit, d.back.event}, func(voice) string {
		return d.held(*m) + ", which is the last record done and not the next to read; " + d.resumed(d.exit, d.back, "")
	}}, true
}

// restarted is for records that were output, and then read again after a Resume.
func (d *repeat) restarted() story {
	if told, ok := d.oneShort(); ok {
		return told
	}
	m, source := d.followed(), d.event(d.back.event).Name
	mechanism, before, where, after := OutputBeforeCommit, d.source, "", ""
	events := []int{d.back.event, d.exit, d.second}
	if m != nil {
		events = append(events, m.event)
	}
	switch {
	case m == nil && (source == history.FromEarliest || d.back.offset == d.back.start && d.back.move == none):
		mechanism, where = ResetToEarliest, "the earliest offset, "
	case m == nil:
		mechanism = Reread
	case d.h.Places[m.place].Fixed:
		mechanism = FixedStart
		before = func() string { return "every start begins at the offset in " + d.placeName(m.place) }
	case d.rewound(m):
		mechanism = Rewound
		before = func() string {
			return d.actor(m.event) + " moved " + d.placeName(m.place) + " back from offset " +
				number(d.p.moves[d.back.move-1].offset) + " to " + number(m.offset) + " at " + d.at(m.event)
		}
	case d.h.Places[m.place].Name == history.Checkpoint:
		mechanism, after = CheckpointRerun, " to run the batch again"
	case d.exit == none && d.event(d.first).Actor != d.event(d.back.event).Actor && !history.IsWorker(d.event(d.first).Actor):
		mechanism, after = Rebalance, ", taking over from "+d.actor(d.first)
	case d.exit == none && d.rebalanced(d.back):
		mechanism = Rebalance
	case d.exit == none && d.assignsOf[d.event(d.back.event).Actor].last(d.first, d.back.event) != none:
		mechanism, after = Rebalance, " after a rebalance"
	case d.exit == none:
		mechanism = Reread
	}
	return story{mechanism, d.back.event, events, func(voice) string {
		text := before() + "; " + d.resumed(d.exit, d.back, where) + after
		if d.back.reached > d.back.offset {
			text += ", although output had reached " + number(d.back.reached)
		}
		return text
	}}
}

// rewound reports whether a write took the position back over the records.
func (d *repeat) rewound(m *move) bool {
	if d.back.move == 0 || d.event(m.event).Kind != history.Commit {
		return false
	}
	was := d.p.moves[d.back.move-1]
	ofOldTopic := d.p.eraAt(was.event) != d.run.era || d.run.era > 0 && was.beyondEnd
	return was.place == m.place && !ofOldTopic && d.below(d.p.bound(d.run.era, was.offset))
}
