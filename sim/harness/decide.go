package harness

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	// lull is the shortest silence that is taken to mean anything.
	lull = time.Second
	// rebalanceLimit outlasts clients' default session and rebalance timeouts.
	rebalanceLimit = 70 * time.Second
	maxEvents      = 2_000_000
)

// decide starts the story, skips idle time or ends the trial. It is called
// after a tick in which nothing happened.
func (t *trial) decide() {
	c := &t.clock
	wait, more := t.nextInStory()
	_, lasting := c.next(fair)
	switch {
	case t.expecting(), t.backingOff():
	case !c.started:
		t.begin()
	case len(t.active()) == 0 && (more || lasting):
		fairWait, _ := c.next(fair)
		c.now[fair] += min(wait, fairWait)
		t.moveStory(min(wait, fairWait))
	case lasting: // the consumer's own timeouts may be what the fault is for
	case more:
		if t.caughtUp() && !t.faultIsNext(wait) || t.dormant() || c.barren() > t.drain {
			t.moveStory(wait)
		}
	default:
		t.finish()
	}
}

// overrun ends a trial that is busy without getting anywhere.
func (t *trial) overrun() {
	_, more := t.nextInStory()
	_, lasting := t.clock.next(fair)
	switch limit := cmp.Or(t.scenario.Limit, spec.DefaultLimit); {
	case t.clock.now[story] > limit || len(t.history.Events) > maxEvents:
		t.end(history.Capped, "")
	case t.clock.rereads >= crashLoopLives && t.clock.barren() > t.drain && !more && !lasting && t.judge().Stalled > 0:
		t.hint = fmt.Sprintf("it went back to the same records %d times in %v, and joined the group %d times in all; if it only needs longer, raise %s",
			t.clock.rereads, t.drain, t.faults.counts[spec.StepJoin], t.opts.Setting("drain"))
		t.end(history.Stuck, "it kept reading the same records")
	case t.clock.barren() < t.opts.Startup+t.drain+rebalanceLimit || lasting:
	case more && t.clock.started:
		wait, _ := t.nextInStory()
		t.moveStory(wait)
	default:
		t.end(history.Stuck, "it kept busy, with no new output")
	}
}

func (t *trial) nextInStory() (wait time.Duration, ok bool) {
	wait, ok = t.clock.next(story)
	if at, due := t.cluster.NextArrival(nil); due {
		return min(wait, at-t.clock.now[story]), true
	}
	return wait, ok
}

// faultIsNext reports whether a wait leads to a fault that the user has timed.
// The consumer's own timers must have their turn before it.
func (t *trial) faultIsNext(wait time.Duration) bool {
	return t.opts.Scenario != nil && slices.ContainsFunc(t.faults.all, func(f *fault) bool {
		return !f.triggered && f.At != nil && *f.At <= t.clock.now[story]+wait
	})
}

// begin starts the story once the consumer is fetching, so that one which
// starts at the latest offset is owed all that follows.
func (t *trial) begin() {
	reading, all := t.brokers.reading()
	switch {
	case all, reading && t.clock.quiet() > 3*lull:
		t.clock.started = true
		t.moveStory(0)
	case t.clock.now[elapsed] > t.opts.Startup && t.clock.quiet() > lull && !t.seen.fetching && t.habits == nil:
		t.fail(t.diagnose())
	case t.clock.quiet() > t.opts.Startup:
		t.clock.started = true
	}
}

// caughtUp reports whether waiting any longer would change nothing.
func (t *trial) caughtUp() bool {
	o := t.judge()
	absent := o.Stalled
	if t.opts.Promise != explore.AtMostOnce {
		absent += o.Lost
	}
	return absent == 0 && t.brokers.readToEnd() && !t.unsettled() && (!t.faults.pending() || !t.commitDue())
}

// dormant reports whether the consumer has had time for all that it did in the control.
func (t *trial) dormant() bool {
	return t.habits != nil && t.clock.quiet() >= lull && t.clock.idle() >= t.habits.patience() && !t.unsettled()
}

func (t *trial) unsettled() bool {
	return t.brokers.rebalancing || slices.ContainsFunc(t.members, func(m *member) bool { return m.state == stopping })
}

// commitDue reports whether a commit may be on its way.
func (t *trial) commitDue() bool {
	if t.habits != nil && !t.habits.commits {
		return false
	}
	return !t.brokers.committedToEnd() && !t.dormant()
}

// finish ends the trial when the evidence is in. Nothing more is planned.
func (t *trial) finish() {
	o, quiet := t.judge(), t.clock.quiet()
	switch {
	case t.unsettled():
	case o.Stalled > 0 && quiet >= t.drain:
		if !t.seen.committed && t.hasGap() && t.tryRestart() {
			return
		}
		t.hint = cmp.Or(t.hint, fmt.Sprintf("it showed no progress for %v; if it is only slow, raise %s", t.drain, t.opts.Setting("drain")))
		t.end(history.Drained, "")
	case o.Stalled > 0, quiet < t.drain && t.moreMayCome():
	case o.Lost > 0 && t.opts.Promise.Forbids("lost"):
		if quiet < t.lateness() || t.inHand(o) && t.tryRestart() {
			return
		}
		if quiet >= t.drain { // they may wait for a retry in a table or a topic
			t.end(history.Drained, "")
		}
	case t.habits != nil && t.commitDue():
		t.end(history.Delivered, "")
	default:
		t.end(history.Drained, "")
	}
}

// lateness is how long an instance may keep a record that the position has passed.
func (t *trial) lateness() time.Duration {
	if t.habits == nil {
		return t.drain
	}
	return t.drain/3 + 2*t.habits.latency
}

// moreMayCome reports whether a consumer that owes no record may yet repeat
// one, or take a step that matters.
func (t *trial) moreMayCome() bool {
	quiet, o := t.clock.quiet(), t.judge()
	switch {
	case !t.brokers.readToEnd(), quiet < lull/10:
		return true
	case t.habits == nil: // the control learns whether it commits, and when
		if t.seen.committed {
			return !t.brokers.committedToEnd() && (quiet < lull || t.seen.lastCommit < t.seen.lastOutput && quiet < t.seen.lastCommit+lull)
		}
		return t.seen.group != "" || quiet < lull
	case t.faults.pending() && t.habits.commits && !t.brokers.committedToEnd(): // its timer may be slower than the control showed
		return true
	case !slices.ContainsFunc(t.active(), func(m *member) bool { return m.fetched > m.written }):
		return false
	case o.Duplicated == 0 && t.opts.Promise.Forbids("duplicated"):
		return !t.dormant()
	}
	return quiet < lull/2+2*t.habits.latency
}

// inHand reports whether a running instance has fetched a record that looks lost.
func (t *trial) inHand(o *check.Outcome) bool {
	for _, c := range o.Causes {
		for _, r := range c.Offsets {
			if c.Harm == "lost" && slices.ContainsFunc(t.active(), func(m *member) bool { return m.hasRead(r) }) {
				return true
			}
		}
	}
	return false
}

// hasGap reports whether a record was output after one that is absent.
func (t *trial) hasGap() bool {
	fates := check.Fates(t.history)
	for i := 1; i < len(fates); i++ {
		if fates[i-1].Fate == check.FateStalled && fates[i].Fate == check.FateDelivered && fates[i-1].Partition == fates[i].Partition {
			return true
		}
	}
	return false
}

// tryRestart gives absent records their last chance, once: a graceful stop
// may flush them, and a start shows where the consumer really resumes.
func (t *trial) tryRestart() bool {
	if t.checked {
		return false
	}
	t.checked = true
	t.record(history.Event{Kind: history.Note, Name: history.LastChance, Detail: "records are absent, so the consumer is stopped and started to see if they come"})
	for _, m := range t.active() {
		m.stop(0)
	}
	return true
}
