package check

import "github.com/offsetlab/offsetlab/sim/history"

// A loss holds the facts of the last try at some lost records.
type loss struct {
	*inquiry
	p       *partition
	fetch   int     // the last, or none
	abandon int     // or none
	pass    *move   // since which the position has been above them, or nil
	jump    *resume // since which reading has been above them, or nil
	jumpAt  int     // its place in the trail
}

func (q *inquiry) lost() story {
	l := &loss{inquiry: q, p: q.p, fetch: q.ask(lastFetch), abandon: q.finalAbandon(), jumpAt: q.ask(passingJump)}
	if i := q.ask(passingMove); i != none {
		l.pass = &q.p.moves[i]
	}
	if l.jumpAt != none {
		l.jump = &q.p.resumes[l.jumpAt]
		// The position that it followed had passed them, even if that expired later.
		if m := q.followedBy(l.p, l.jump); m != nil && (l.pass == nil || l.pass.event > l.jump.event) {
			l.pass = m
		}
	}
	for _, try := range []func() (story, bool){q.notKept, l.walDamaged, l.givenUp, l.walUnread, l.stale, l.onePast, l.jumped, l.committed} {
		if told, ok := try(); ok {
			return told
		}
	}
	if q.h.Reset == history.FromLatest && l.pass == nil {
		return story{ResetToLatest, none, nil, func(v voice) string {
			return v.theyWere + " never output, and with no offset stored a restart would begin at the latest offset"
		}}
	}
	return story{Unexplained, none, nil, func(v voice) string {
		return v.theyWere + " never output, and a restart would not read " + v.them
	}}
}

// notKept is for absent records that were output.
func (q *inquiry) notKept() (story, bool) {
	if q.readback == nil {
		return story{}, false
	}
	output := q.ask(firstOutput)
	return story{OutputNotKept, none, []int{output}, func(v voice) string {
		return v.theyWere + " output " + v.when + ", but the sink did not hold " + v.them + " at the end"
	}}, output != none
}

// passEvent and jumpEvent may be none.
func (l *loss) passEvent() int {
	if l.pass == nil {
		return none
	}
	return l.pass.event
}

func (l *loss) jumpEvent() int {
	if l.jump == nil {
		return none
	}
	return l.jump.event
}

// sealed says what keeps the records from being read again.
func (l *loss) sealed() string {
	switch {
	case l.pass != nil:
		return "; " + l.held(*l.pass)
	case l.jump != nil:
		return "; " + l.resumed(none, l.jump, "")
	}
	return ""
}

// stale is for records that a position from before a Recreate stepped over.
func (l *loss) stale() (story, bool) {
	if l.run.era == 0 {
		return story{}, false
	}
	recreate := l.p.eras[l.run.era-1].event
	switch {
	case l.jump != nil && l.event(l.jump.event).Name == history.FromLatest:
		return story{}, false
	case l.passEvent() == recreate:
		return story{StalePosition, recreate, []int{recreate, l.jumpEvent()}, func(v voice) string {
			return recreatedBut(v, l.placeName(l.pass.place)+" still held offset "+number(l.pass.offset))
		}}, true
	case l.pass == nil:
	case l.fetchesListed && l.fetch == none && l.carriedOn(recreate, l.pass.event):
		return story{StalePosition, recreate, []int{recreate, l.pass.event}, func(v voice) string {
			return recreatedBut(v, "the consumer carried on from its old offset") + l.sealed()
		}}, true
	case l.pass.beyondEnd && history.IsWorker(l.event(l.pass.event).Actor):
		return story{StalePosition, l.pass.event, []int{recreate, l.pass.event, l.jumpEvent()}, func(v voice) string {
			return recreatedBut(v, "an offset of the old topic was stored afterwards") + l.sealed()
		}}, true
	}
	return story{}, false
}

func recreatedBut(v voice, clause string) string {
	return "the topic was recreated " + v.when + " and began again at 0, but " + clause
}

// carriedOn reports whether no Resume came between a Recreate and a later event.
func (q *inquiry) carriedOn(recreate, until int) bool {
	i := q.p.resumeBefore(until)
	return i == none || q.p.resumes[i].event < recreate
}

// onePast is for a record that a restart stepped over, because positions are one too high as a rule.
func (l *loss) onePast() (story, bool) {
	if l.jump == nil || l.fetch != none {
		return story{}, false
	}
	m := l.followedBy(l.p, l.jump)
	if m == nil || !l.p.slots[m.place].habit.onePast() || l.below(l.p.bound(l.run.era, m.offset-1)) {
		return story{}, false
	}
	exit := l.exits.last(m.event, l.jump.event)
	return story{PositionOnePast, l.jump.event, []int{m.event, exit, l.jump.event}, func(voice) string {
		return l.held(*m) + ", which is one more than the next to read; " + l.resumed(exit, l.jump, "")
	}}, true
}

// jumped is for records that a Resume passed before any stored position did.
func (l *loss) jumped() (story, bool) {
	if l.jump == nil || l.jump.event < l.fetch {
		return story{}, false
	}
	source := l.event(l.jump.event).Name
	if source != history.FromLatest && l.pass != nil && l.pass.event < l.jump.event {
		return story{}, false
	}
	since, added := none, none
	if l.jumpAt > 0 {
		since = l.p.resumes[l.jumpAt-1].event
	} else {
		added = l.addedPartitions.last(none, l.jump.event)
	}
	exit := l.exits.last(max(since, added), l.jump.event)
	if reader := l.event(l.jump.event).Actor; reader == history.Driver { // which outlives its executors
		exit = l.exitsOf[reader].last(max(since, added), l.jump.event)
	}
	events := []int{l.jump.event, exit}
	if source != history.FromLatest {
		return story{ResumedPast, l.jump.event, events, func(v voice) string {
			return l.resumed(exit, l.jump, "") + ", although " + v.theyWere + " never output"
		}}, true
	}
	why, outOfRange := l.whyReset(l.p, l.jump)
	if l.pass != nil && l.pass.event < l.jump.event && !outOfRange {
		return story{}, false
	}
	mechanism := ResetToLatest
	if outOfRange {
		mechanism = OutOfRangeLatest
	} else if added != none {
		mechanism, why, events = NewPartitionLatest, "the partition was new, so "+why, append(events, added)
	}
	return story{mechanism, l.jump.event, events, func(voice) string {
		return why + "; " + l.resumed(exit, l.jump, "the latest offset, ")
	}}, true
}

// committed is for records that a stored position passed.
func (l *loss) committed() (story, bool) {
	if l.pass == nil {
		return story{}, false
	}
	writer := processOf(l.event(l.pass.event).Actor)
	if writer == "" && l.jump != nil {
		writer = processOf(l.event(l.jump.event).Actor)
	}
	exit, before := none, l.never
	if l.jumpEvent() > l.pass.event && l.lastChances.first(l.pass.event, l.jump.event) == none {
		before = l.jump.event
	}
	// A built-in consumer reports what it gives up, so whatever else it left
	// unwritten was still in hand at its exit. Another consumer may have dropped
	// the records long before, and did if it went on to output later ones.
	// That is, unless it was killed at the commit: its workers may still have had them.
	interrupted := before != l.never && (!l.below(l.p.bound(l.run.era, l.jump.reached)) || l.killedAt(l.pass.event))
	if writer == history.Driver || interrupted {
		since := l.pass.event
		if l.fetch != none {
			since = min(since, l.fetch)
		}
		exit = l.interruption(writer, since, before)
		if exit == none && before != l.never && l.event(l.pass.event).Kind == history.Observe { // the look follows the exit
			exit = l.exitsOf[writer].last(l.driverStarts.last(none, l.pass.event), l.pass.event)
		}
		if exit == none && l.ask(firstBlock) != none { // a block outlives a rebalance, so a later exit took it
			exit = l.interruption(writer, since, l.never)
			if exit != none {
				before = l.never
			}
		}
	}
	passed := func() string { return l.held(*l.pass) + l.outputAt(l.pass.reached) }
	switch {
	case before != l.never && (interrupted || exit != none):
		return story{CommitBeforeOutput, l.jump.event, []int{l.pass.event, exit, l.jump.event}, func(voice) string {
			return passed() + "; " + l.resumed(exit, l.jump, "")
		}}, true
	case exit != none:
		return story{CommitBeforeOutput, exit, []int{l.pass.event, exit}, func(voice) string {
			return passed() + "; " + l.exited(exit)
		}}, true
	case writer == history.Driver && l.ending() == history.Capped:
		return story{CutShort, none, []int{l.end, l.pass.event}, func(v voice) string {
			return "the run ended " + v.when + " before " + v.theyWere + " output, and a restart would not read " + v.them + ": " + passed()
		}}, true
	}
	fetched := l.fetch != none
	incident := none
	if !fetched {
		incident = l.never // a cause of their own
	}
	// A batch that could not be planned has no records to give up.
	failure := l.jobFailures.last(l.driverStarts.last(none, l.pass.event), l.pass.event)
	return story{CommitWithoutOutput, incident, []int{l.pass.event, l.fetch, failure}, func(v voice) string {
		text := " never output, and the position moved past " + v.them + ": " + passed()
		if failure != none {
			text += "; the driver had carried on after a failure at " + l.at(failure) + aside(l.event(failure).Detail)
		}
		if fetched {
			return v.theyWere + " fetched but" + text
		}
		return v.theyWere + text
	}}, true
}

// killedAt reports whether a kill of an event's actor is the very next event.
func (l *loss) killedAt(event int) bool {
	if event+1 == l.never {
		return false
	}
	next := l.event(event + 1)
	return next.Kind == history.Fault && next.Name == "kill" && next.Actor == l.event(event).Actor
}
