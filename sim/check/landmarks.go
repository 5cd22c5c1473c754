package check

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// Names of Note events that help to explain harm.
const (
	noteCheckpoint      = "checkpoint"    // a checkpoint was written
	noteNoCheckpoint    = "no-checkpoint" // a start that would recover found none
	noteTaskFailed      = "task-failed"
	noteReceiverStopped = "receiver-stopped"
)

// An index lists events in order.
type index []int

// first finds the first event strictly between two others, or none.
func (x index) first(after, before int) int {
	if i, _ := slices.BinarySearch(x, after+1); i < len(x) && x[i] < before {
		return x[i]
	}
	return none
}

// last finds the last event strictly between two others, or none.
func (x index) last(after, before int) int {
	if i, _ := slices.BinarySearch(x, before); i > 0 && x[i-1] > after {
		return x[i-1]
	}
	return none
}

// landmarks index the events that concern no records in particular.
type landmarks struct {
	never                        int // an event after all others
	exits, failures              index
	workerExits, driverStarts    index
	exitsOf, assignsOf           map[string]index
	looks                        index // Retained events
	damages, drops, corruptions  index
	addedPartitions, jobFailures index
	checkpoints, noCheckpoints   index
	taskFailures, receiverStops  index
	lastChances                  index
	lastFailures                 index          // of jobs, since the last output or start
	firstAbandon                 map[string]int // by Detail
	everRetained, fetchesListed  bool
}

func findLandmarks(h *history.History) *landmarks {
	m := &landmarks{never: len(h.Events), exitsOf: map[string]index{}, assignsOf: map[string]index{}, firstAbandon: map[string]int{}}
	for i := range h.Events {
		switch e := &h.Events[i]; e.Kind {
		case history.Start:
			if e.Actor == history.Driver {
				m.driverStarts, m.lastFailures = append(m.driverStarts, i), nil
			}
		case history.Output:
			m.lastFailures = nil
		case history.Exit:
			m.addExit(i, e)
		case history.Assign:
			m.assignsOf[e.Actor] = append(m.assignsOf[e.Actor], i)
		case history.Abandon:
			if _, known := m.firstAbandon[e.Detail]; !known {
				m.firstAbandon[e.Detail] = i
			}
		case history.Fetch:
			m.fetchesListed = true
		case history.Retain:
			m.everRetained = true
		case history.Retained:
			m.looks = append(m.looks, i)
			m.everRetained = m.everRetained || len(e.IDs) > 0
		case history.Fault:
			m.addFault(i, e)
		case history.Note:
			switch e.Name {
			case history.LastChance:
				m.lastChances = append(m.lastChances, i)
			case noteCheckpoint:
				m.checkpoints = append(m.checkpoints, i)
			case noteNoCheckpoint:
				m.noCheckpoints = append(m.noCheckpoints, i)
			case noteReceiverStopped:
				m.receiverStops = append(m.receiverStops, i)
			case history.JobFailed:
				m.jobFailures, m.lastFailures = append(m.jobFailures, i), append(m.lastFailures, i)
			case noteTaskFailed:
				m.taskFailures = append(m.taskFailures, i)
			}
		}
	}
	return m
}

func (m *landmarks) addExit(i int, e *history.Event) {
	m.exits = append(m.exits, i)
	if history.IsWorker(e.Actor) {
		m.workerExits = append(m.workerExits, i)
		return
	}
	m.exitsOf[e.Actor] = append(m.exitsOf[e.Actor], i)
	if e.Name == history.Failed {
		m.failures = append(m.failures, i)
	}
}

func (m *landmarks) addFault(i int, e *history.Event) {
	if damageClause(e) != "" {
		m.damages = append(m.damages, i)
	}
	switch e.Name {
	case "drop-checkpoint":
		m.drops = append(m.drops, i)
	case "corrupt":
		m.corruptions = append(m.corruptions, i)
	case "add-partitions":
		m.addedPartitions = append(m.addedPartitions, i)
	}
}

// damageClause words a Fault that can destroy stored state, and no other.
func damageClause(fault *history.Event) string {
	switch fault.Name {
	case "power-loss":
		return "the power failed"
	case "corrupt":
		return "a file was corrupted"
	case "drop-checkpoint":
		return "the checkpoint was dropped"
	case "expire-offsets":
		return "the group's offsets expired"
	}
	return ""
}

// damageBefore finds the fault that a look at stored state came straight
// after, or none. A dropped checkpoint comes first, since it leaves nothing for
// another fault to damage.
func (q *inquiry) damageBefore(look int) int {
	for _, damage := range []int{q.drops.last(none, look), q.damages.last(none, look), q.damages.first(look, q.never)} {
		if damage != none && q.event(q.struck(damage)).At == q.event(look).At {
			return damage
		}
	}
	return none
}

// struck finds the event at which a fault did its damage. A checkpoint is
// dropped only once its driver has stopped.
func (q *inquiry) struck(damage int) int {
	if q.event(damage).Name != "drop-checkpoint" || q.exitsOf[history.Driver].last(none, damage) > q.driverStarts.last(none, damage) {
		return damage
	}
	return max(damage, q.exitsOf[history.Driver].first(damage, q.never))
}

// processOf names the process that an actor lives and dies with.
func processOf(actor string) string {
	if history.IsWorker(actor) {
		return history.Driver
	}
	return actor
}

// interruption finds what cut an actor's work short between two events: the
// end of its process, or else of an executor. It may be none.
func (m *landmarks) interruption(actor string, after, before int) int {
	if exit := m.exitsOf[processOf(actor)].first(after, before); exit != none {
		return exit
	}
	return m.workerExits.last(after, before)
}

// rebalanced reports whether a Resume is that of a receiver which has just
// been given its partitions anew.
func (q *inquiry) rebalanced(to *resume) bool {
	e := q.event(to.event)
	assigns := q.assignsOf[e.Actor]
	assign := assigns.last(none, to.event)
	return history.IsWorker(e.Actor) && assign != none && q.event(assign).At == e.At && to.reading == none &&
		assigns.last(max(q.exits.last(none, assign), q.receiverStops.last(none, assign)), assign) != none
}

// trespassed reports whether an event's actor had been told that it did not
// hold the partition in hand.
func (q *inquiry) trespassed(event int) bool {
	assign := q.assignsOf[q.event(event).Actor].last(none, event)
	return assign != none && !holds(q.event(assign).Positions, q.p.Partition)
}
