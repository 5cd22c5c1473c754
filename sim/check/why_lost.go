package check

import "github.com/offsetlab/offsetlab/sim/history"

// A loss holds the facts of the last try at some lost records.
type loss struct {
	*inquiry
	p       *partition
	fetch   int     // the last, or none
	abandon int     // after that fetch, or none
	pass    *move   // since which the position has been above them, or nil
	jump    *resume // since which reading has been above them, or nil
	jumpAt  int     // its place in the trail
}

func (q *inquiry) lost() story {
	l := &loss{inquiry: q, p: q.p, fetch: q.ask(lastFetch), abandon: q.ask(lastAbandon), jumpAt: q.ask(passingJump)}
	if l.abandon < l.fetch {
		l.abandon = none
	}
	if i := q.ask(passingMove); i != none {
		l.pass = &q.p.moves[i]
	}
	if l.jumpAt != none {
		l.jump = &q.p.resumes[l.jumpAt]
	}
	for _, try := range []func() (story, bool){q.notKept, l.walDamaged, l.givenUp, l.walUnread, l.stale, l.jumped, l.committed} {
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
		return "; " + l.resumed(none, "", l.jump, "")
	}
	return ""
}

// leftWAL finds the last look that had the records in the WAL, and the next.
func (l *loss) leftWAL() (there, gone int) {
	if there = l.ask(lastRetain); there == none {
		return none, none
	}
	return there, l.looks.first(there, l.never)
}

func (l *loss) walDamaged() (story, bool) {
	there, gone := l.leftWAL()
	if gone == none || there < l.abandon && l.abandon < gone {
		return story{}, false
	}
	damage := l.damageBefore(gone)
	if damage == none {
		damage = l.damages.last(there, gone)
	}
	if damage == none || l.event(damage).Name == "expire-offsets" {
		return story{}, false
	}
	return story{WALDamaged, damage, []int{damage, there, gone, l.passEvent()}, func(v voice) string {
		return v.theyWere + " in the WAL, but after " + l.damaged(damage) + " a restart could not recover " + v.them + l.sealed()
	}}, true
}

func (l *loss) givenUp() (story, bool) {
	if l.abandon == none {
		return story{}, false
	}
	// A failed job that ends the driver is run again unless the position had
	// already passed it or nothing is stored, so those are the causes.
	if l.event(l.abandon).Name == history.JobFailed && l.jumpEvent() > l.abandon {
		exit := l.exitsOf[history.Driver].first(l.abandon, l.jump.event)
		ended := exit != none && l.event(exit).Name == history.Failed
		if ended && (l.passEvent() < l.abandon || l.passEvent() > l.jump.event) {
			return story{}, false
		}
	}
	told := l.abandoned(l.abandon)
	if told.mechanism != NotPrinted {
		tell := told.tell
		told.events = append(told.events, l.passEvent())
		told.tell = func(v voice) string { return tell(v) + l.sealed() }
	}
	return told, true
}

// abandoned tells of an Abandon event.
func (q *inquiry) abandoned(abandon int) story {
	e := q.event(abandon)
	switch e.Name {
	case history.JobFailed:
		return story{JobFailed, abandon, []int{abandon}, func(v voice) string {
			return "the job that held " + v.them + " failed " + v.when + aside(e.Detail) + " and was not run again"
		}}
	case history.NotPrinted:
		return story{NotPrinted, none, []int{abandon}, func(v voice) string {
			return "print shows only the first ten records of a batch, and left " + v.them + " out " + v.when
		}}
	case history.BlockMissing:
		exit := q.exits.first(q.ask(firstBlock), abandon)
		if exit == none || q.ask(firstBlock) == none {
			return story{BlockMissing, abandon, []int{abandon}, func(v voice) string {
				return "the block that held " + v.them + " was missing when its batch ran " + v.when + aside(e.Detail)
			}}
		}
		return story{BlockMissing, exit, []int{abandon, exit}, func(v voice) string {
			return q.exited(exit) + ", and no copy of " + v.them + " was left for the batch that ran " + v.when
		}}
	case history.NeverBatched:
		return story{NeverBatched, abandon, []int{abandon}, func(v voice) string {
			return v.theyWere + " stored, but " + v.when + " " + v.theyWere + " left out of every batch" + aside(e.Detail)
		}}
	}
	return story{Abandoned, abandon, []int{abandon}, func(v voice) string {
		return actorName(e.Actor) + " gave up on " + v.them + " " + v.when + aside(e.Name+" "+e.Detail)
	}}
}

// walUnread is for records that reached a WAL, to no avail.
func (l *loss) walUnread() (story, bool) {
	there, gone := l.leftWAL()
	written := max(l.ask(lastWALBlock), there)
	if written == none || written < l.fetch {
		return story{}, false
	}
	exit := l.exitsOf[history.Driver].first(written, l.never)
	restart := l.noCheckpoints.first(written, l.never)
	events := []int{exit, written, restart, l.passEvent(), l.jumpEvent()}
	switch {
	case exit != none && restart != none && l.checkpoints.first(none, restart) == none:
		return story{WALBeforeCheckpoint, exit, events, func(v voice) string {
			return v.theyWere + " in the WAL, but " + l.exited(exit) + ", before the first checkpoint, so the restart did not read it" + l.sealed()
		}}, true
	case exit != none && restart != none:
		return story{WALNoCheckpoint, exit, events, func(v voice) string {
			return v.theyWere + " in the WAL, but " + l.exited(exit) + " and the restart found no checkpoint, so it did not read the WAL" + l.sealed()
		}}, true
	case gone != none:
		return story{WALDiscarded, gone, []int{gone, there, l.passEvent()}, func(v voice) string {
			return v.theyWere + " in the WAL and had not been output, but by " + l.at(gone) + " a restart would no longer recover " + v.them + l.sealed()
		}}, true
	case exit != none && !l.everRetained:
		return story{WALNeverRead, exit, events, func(v voice) string {
			return v.theyWere + " in the WAL when " + l.exited(exit) + ", but no restart reads it" + l.sealed()
		}}, true
	}
	return story{}, false
}

// stale is for records that a position from before a Recreate stepped over.
func (l *loss) stale() (story, bool) {
	if l.run.era == 0 || l.fetch != none {
		return story{}, false
	}
	recreate := l.p.eras[l.run.era-1].event
	switch {
	case l.jump != nil && l.event(l.jump.event).Name == history.FromLatest:
		return story{}, false
	case l.passEvent() == recreate:
		return story{StalePosition, recreate, []int{recreate, l.jumpEvent()}, func(v voice) string {
			return "the topic was recreated " + v.when + " and began again at 0, but " + l.placeName(l.pass.place) +
				" still held offset " + number(l.pass.offset)
		}}, true
	case l.pass != nil && l.fetchesListed && l.belowOldOutput():
		return story{StalePosition, recreate, []int{recreate, l.pass.event}, func(v voice) string {
			return "the topic was recreated " + v.when + " and began again at 0, but the consumer carried on from its old offset" + l.sealed()
		}}, true
	}
	return story{}, false
}

// belowOldOutput reports whether the records lie below the offset that
// output had reached in the old topic, with no Resume since.
func (l *loss) belowOldOutput() bool {
	recreate := l.p.eras[l.run.era-1].event
	i := l.p.resumeBefore(l.pass.event)
	if i != none && l.p.resumes[i].event > recreate {
		return false
	}
	old := l.p.removalBefore(recreate + 1)
	return old != nil && l.below(l.p.bound(l.run.era, old.reached))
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
	since := none
	if l.jumpAt > 0 {
		since = l.p.resumes[l.jumpAt-1].event
	}
	exit := l.exits.last(since, l.jump.event)
	events := []int{l.jump.event, exit}
	if source != history.FromLatest {
		return story{ResumedPast, l.jump.event, events, func(v voice) string {
			return l.resumed(exit, "", l.jump, "") + ", although " + v.theyWere + " never output"
		}}, true
	}
	why, outOfRange := l.whyReset(l.p, l.jump)
	if l.pass != nil && l.pass.event < l.jump.event && !outOfRange {
		return story{}, false
	}
	mechanism := ResetToLatest
	if added := l.addedPartitions.last(none, l.jump.event); outOfRange {
		mechanism = OutOfRangeLatest
	} else if l.jumpAt == 0 && added != none {
		mechanism, why, events = NewPartitionLatest, "the partition was new, so "+why, append(events, added)
	}
	return story{mechanism, l.jump.event, events, func(voice) string {
		return why + "; " + l.resumed(exit, "", l.jump, "the latest offset, ")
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
	if l.jumpEvent() > l.pass.event {
		before = l.jump.event
	}
	// A built-in consumer reports what it gives up, so whatever else it left
	// unwritten was still in hand at its exit. Another consumer may have dropped
	// the records long before, and did if it went on to output later ones.
	interrupted := before != l.never && !l.below(l.p.bound(l.run.era, l.jump.reached))
	if writer == history.Driver || interrupted {
		since := l.pass.event
		if l.fetch != none {
			since = min(since, l.fetch)
		}
		exit = l.interruption(writer, since, before)
	}
	passed := func() string { return l.held(*l.pass) + l.outputAt(l.pass.reached) }
	switch {
	case before != l.never && (interrupted || exit != none):
		return story{CommitBeforeOutput, l.jump.event, []int{l.pass.event, exit, l.jump.event}, func(voice) string {
			return passed() + "; " + l.resumed(exit, "", l.jump, "")
		}}, true
	case exit != none:
		return story{CommitBeforeOutput, exit, []int{l.pass.event, exit}, func(voice) string {
			return passed() + "; " + l.exited(exit)
		}}, true
	}
	fetched := l.fetch != none
	incident := none
	if !fetched {
		incident = l.never // a cause of their own
	}
	return story{CommitWithoutOutput, incident, []int{l.pass.event, l.fetch}, func(v voice) string {
		if fetched {
			return v.theyWere + " fetched but never output, and the position moved past " + v.them + ": " + passed()
		}
		return v.theyWere + " never output, and the position moved past " + v.them + ": " + passed()
	}}, true
}
