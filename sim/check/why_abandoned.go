package check

import "github.com/offsetlab/offsetlab/sim/history"

// finalAbandon finds the Abandon that ended the last try at the run, or none.
// A missing block also fails its job, and says more.
func (q *inquiry) finalAbandon() int {
	fetch, triedAgain := q.ask(lastFetch), none
	if i := q.p.resumeBefore(fetch); i != none {
		triedAgain = q.p.resumes[i].event
	}
	for _, what := range []question{lastMissing, lastAbandon} {
		if abandon := q.ask(what); abandon > triedAgain {
			return abandon
		}
	}
	return none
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
	// A block that had already left the WAL is missing for that reason.
	if _, gone := l.leftWAL(); l.event(l.abandon).Name == history.BlockMissing && gone != none && gone < l.abandon {
		return story{}, false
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
		return story{JobFailed, q.firstAbandon[e.Detail], []int{abandon}, func(v voice) string {
			if v.often {
				return "the jobs that held them failed " + v.when + aside(e.Detail) + " and were not run again"
			}
			return "the job that held " + v.them + " failed " + v.when + aside(e.Detail) + " and was not run again"
		}}
	case history.NotPrinted:
		return story{NotPrinted, none, []int{abandon}, func(v voice) string {
			return "print shows only the first ten records of a batch, and left " + v.them + " out " + v.when
		}}
	case history.BlockMissing:
		stored := q.ask(firstBlock)
		if stored == none { // the driver died while it logged the block
			stored = q.ask(firstFetch)
		}
		exit := q.exits.first(stored, abandon)
		if exit == none || stored == none {
			return story{BlockMissing, abandon, []int{abandon}, func(v voice) string {
				return "the block that held " + v.them + " was missing when its batch ran " + v.when + aside(e.Detail)
			}}
		}
		return story{BlockMissing, exit, []int{abandon, exit}, func(v voice) string {
			return q.exited(exit) + ", and no copy of " + v.them + " was left for the batch that ran " + v.when
		}}
	case history.NeverBatched:
		return story{NeverBatched, abandon, []int{abandon}, func(v voice) string {
			return v.theyWere + " received, but given up " + v.when + " without reaching a batch" + aside(e.Detail)
		}}
	}
	return story{Abandoned, abandon, []int{abandon}, func(v voice) string {
		return actorName(e.Actor) + " gave up on " + v.them + " " + v.when + aside(e.Name+" "+e.Detail)
	}}
}
