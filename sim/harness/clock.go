package harness

import (
	"context"
	"math"
	"runtime"
	"slices"
	"time"
)

// A dial is one way to count a trial's time. All run slow while the machine is
// too busy to tick on time, so that load cannot use up a wait.
type dial int

const (
	// elapsed always runs.
	elapsed dial = iota
	// story is the scenario's time. It starts when the consumer first fetches,
	// stands while an instance starts, and jumps over idle stretches.
	story
	// fair times lasting faults and waits. It stands while the consumer cannot
	// act: an instance is starting or dying, or has yet to hear of a rebalance.
	fair
)

// Ticks are quick while things happen.
const (
	quickTick = 5 * time.Millisecond
	slowTick  = 50 * time.Millisecond
)

type clock struct {
	now     [3]time.Duration
	started bool // the story
	timers  []timer

	// Fair times of the last event, and of the last that was not a commit.
	stirred, worked time.Duration
	// progressed is the elapsed time of the last thing that cannot repeat for ever.
	progressed time.Duration
	// rereads counts the times since then that a process was given records that it had had.
	rereads int
	// events counts them, and lastEvent is an elapsed time.
	events    int
	lastEvent time.Duration
}

type timer struct {
	dial dial
	due  time.Duration
	do   func()
}

func (c *clock) after(d dial, wait time.Duration, do func()) {
	c.timers = append(c.timers, timer{d, c.now[d] + wait, do})
}

func (c *clock) stir(work bool) {
	c.events, c.lastEvent = c.events+1, c.now[elapsed]
	c.stirred = c.now[fair]
	if work {
		c.worked = c.stirred
	}
}

func (c *clock) progress() { c.progressed, c.rereads = c.now[elapsed], 0 }

func (c *clock) quiet() time.Duration  { return c.now[fair] - c.stirred }
func (c *clock) idle() time.Duration   { return c.now[fair] - c.worked }
func (c *clock) barren() time.Duration { return c.now[elapsed] - c.progressed }

// next is the wait for the first timer on a dial.
func (c *clock) next(d dial) (wait time.Duration, ok bool) {
	wait = math.MaxInt64
	for _, t := range c.timers {
		if t.dial == d {
			wait, ok = min(wait, t.due-c.now[d]), true
		}
	}
	return wait, ok
}

// ring runs the timers that are due, the oldest first.
func (c *clock) ring() {
	for {
		i := slices.IndexFunc(c.timers, func(t timer) bool { return t.due <= c.now[t.dial] && (c.started || t.dial != story) })
		if i < 0 {
			return
		}
		do := c.timers[i].do
		c.timers = slices.Delete(c.timers, i, i+1)
		do()
	}
}

// tick lets a moment pass, does what is due, and decides what comes next.
func (t *trial) tick() {
	c, length := &t.clock, slowTick
	if c.now[elapsed]-c.lastEvent < slowTick/2 {
		length = quickTick
	}
	events, from := c.events, time.Now()
	t.unlocked(func() {
		time.Sleep(length)
		// A timer puts this goroutine ahead of those that wait for a processor.
		// Behind them, it is as late as the consumer's are.
		runtime.Gosched()
		t.sink.gather()
	})
	t.alive()
	if t.ctx.Err() != nil {
		t.fail(context.Cause(t.ctx))
		return
	}
	passed := min(time.Since(from), length+slowTick/2)
	t.brokers.tend()
	c.now[elapsed] += passed
	if c.started && !t.starting() && !t.backingOff() {
		t.moveStory(passed)
	}
	if !t.expecting() {
		c.now[fair] += passed
	}
	c.ring()
	t.superviseMembers()
	if c.events == events && t.last == nil && t.err == nil {
		t.decide()
	}
}

// moveStory sends the records that become due. It stops at the next timer, so
// that no record overtakes a fault or a restart.
func (t *trial) moveStory(by time.Duration) {
	wait, _ := t.clock.next(story)
	t.clock.now[story] += max(0, min(by, wait))
	t.fail(t.cluster.Advance(t.clock.now[story] - 1))
	t.clock.ring() // a fault comes before the records of its instant
	t.fail(t.cluster.Advance(t.clock.now[story]))
}

// starting reports whether an instance is on its way up or down.
func (t *trial) starting() bool {
	return slices.ContainsFunc(t.members, func(m *member) bool {
		return m.state == dying || m.active() && !m.arrived
	})
}

// backingOff reports whether an instance that ended by itself is about to be restarted.
func (t *trial) backingOff() bool {
	_, due := t.clock.next(elapsed)
	return due
}

func (t *trial) expecting() bool { return t.starting() || t.brokers.newsPending() }
