package sched

import (
	"slices"
	"time"
)

// A Signal wakes the tasks that wait on it.
type Signal[L any] struct {
	s       *Scheduler[L]
	waiters []waiter[L]
}

// NewSignal returns a signal for the scheduler's tasks.
func (s *Scheduler[L]) NewSignal() *Signal[L] { return &Signal[L]{s: s} }

// Await returns when ready is true, checking now and after each Notify.
func (g *Signal[L]) Await(ready func() bool) {
	for !ready() {
		g.enlist()
		g.s.park()
	}
}

// AwaitFor is Await with a timeout. It returns the last value of ready.
func (g *Signal[L]) AwaitFor(timeout time.Duration, ready func() bool) bool {
	deadline := g.s.Now() + timeout
	for !ready() {
		if g.s.Now() >= deadline {
			return false
		}
		g.s.timers.push(timer[L]{at: deadline, waiter: g.enlist()})
		g.s.park()
	}
	return true
}

func (g *Signal[L]) enlist() waiter[L] {
	if len(g.waiters) == cap(g.waiters) { // drop those that timed out before growing
		g.waiters = slices.DeleteFunc(g.waiters, func(w waiter[L]) bool { return !w.task.parked || w.task.parks != w.park })
	}
	w := g.s.nextWait()
	g.waiters = append(g.waiters, w)
	return w
}

// Notify has every waiting task check its condition again.
func (g *Signal[L]) Notify() {
	for _, w := range g.waiters {
		g.s.wake(w)
	}
	g.waiters = g.waiters[:0]
}
