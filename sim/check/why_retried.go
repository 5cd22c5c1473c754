package check

import "github.com/offsetlab/offsetlab/sim/history"

// sameBlock is for records that were output twice from one block.
func (d *repeat) sameBlock() story {
	exit := d.exitsOf[history.Driver].first(d.first, d.second)
	if exit == none {
		return d.retried()
	}
	if d.ask(firstRetain) == none && d.wentBack(d.first, d.second) { // no block outlived the driver
		return d.restarted()
	}
	return story{CheckpointRerun, exit, []int{d.first, exit, d.second}, func(v voice) string {
		return v.theyWere + " output " + v.when + "; " + d.exited(exit) + ", and the restart recovered " + v.them + " and ran the batch again"
	}}
}

// retried is for records that were output twice with no Resume to blame.
func (d *repeat) retried() story {
	first, second := d.event(d.first), d.event(d.second)
	if exit := d.exitsOf[processOf(first.Actor)].first(d.first, d.second); exit != none {
		return story{Unexplained, exit, []int{d.first, exit, d.second}, func(v voice) string {
			return v.theyWere + " output " + v.when + ", and again after " + d.exited(exit)
		}}
	}
	if exit := d.workerExits.first(d.first, d.second); exit != none && d.event(exit).Actor == first.Actor {
		return story{TaskRetry, exit, []int{d.first, exit, d.second}, func(v voice) string {
			return v.theyWere + " output " + v.when + "; " + d.exited(exit) + " and its task was run again"
		}}
	}
	if failure := d.taskFailures.first(d.first, d.second); failure != none {
		return story{TaskRetry, failure, []int{d.first, failure, d.second}, func(v voice) string {
			return v.theyWere + " output " + v.when + "; a task failed at " + d.at(failure) + aside(d.event(failure).Detail) + " and was run again"
		}}
	}
	if plan := d.ask(overrun); plan != none && plan < d.first {
		return story{GapOverrun, none, []int{d.first, plan, d.second}, func(v voice) string {
			return "a batch whose offsets were all gaps read on past its end and output " + v.them + " " + v.when + ", and a later batch did so again"
		}}
	}
	if d.exitsOf[processOf(first.Actor)].first(d.ask(firstFetch), d.first) == none { // or the first fetch died unused
		if told, ok := d.inFlight(d.second); ok {
			return told
		}
	}
	if look := d.ask(retainedTwice); look != none && look < d.first {
		return story{BlockRedelivered, look, []int{look, d.first, d.second}, func(v voice) string {
			return "the WAL held " + v.them + " in two blocks " + v.when + ", and the restart output both"
		}}
	}
	if processOf(first.Actor) != processOf(second.Actor) {
		return story{OutputRepeated, d.p.resumeBefore(d.second), []int{d.second, d.first}, func(v voice) string {
			return v.theyWere + " output by one member, and " + v.when + " by another"
		}}
	}
	return story{OutputRepeated, d.never, []int{d.second, d.first}, func(v voice) string {
		return v.theyWere + " output a second time " + v.when + ", with no restart in between"
	}}
}
