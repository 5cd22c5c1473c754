// Package sched runs tasks one at a time, as coroutines, on a virtual clock
// or the wall clock. On the virtual clock a seed decides every tie, so the
// same seed gives the same order.
package sched

import (
	"context"
	"math/rand/v2"
	"time"
)

// A Scheduler owns a set of tasks, each with a local value of type L. Only
// its tasks and callbacks may use it.
type Scheduler[L any] struct {
	now     time.Duration
	random  *rand.Rand
	timers  timerHeap[L]
	tasks   []*Task[L] // every coroutine, at work or not
	idle    []*Task[L]
	ready   []*Task[L]
	current *Task[L]
	turns   int
	stopped bool
	err     error

	// The rest is for the wall clock.
	wall      bool
	epoch     time.Time
	offloaded int
	idled     time.Duration
	returned  chan *Task[L]
}

// New returns a scheduler at time 0.
func New[L any](seed int64, wallClock bool) *Scheduler[L] {
	s := &Scheduler[L]{random: rand.New(rand.NewPCG(uint64(seed), 0)), wall: wallClock}
	if wallClock {
		s.epoch, s.returned = time.Now(), make(chan *Task[L], 64)
	}
	return s
}

// Now is the time since the scheduler was made.
func (s *Scheduler[L]) Now() time.Duration {
	if s.wall {
		s.now = time.Since(s.epoch)
	}
	return s.now
}

// Turns counts how often a task was resumed, as a measure of work.
func (s *Scheduler[L]) Turns() int { return s.turns }

// At runs callback at a time, outside any task. Callbacks of one instant run
// in the order in which they were set, before that instant's tasks.
func (s *Scheduler[L]) At(at time.Duration, callback func()) {
	s.timers.push(timer[L]{at: at, callback: callback})
}

// Stop makes Run return err, or the first error that was given before.
func (s *Scheduler[L]) Stop(err error) {
	s.stopped = true
	if s.err == nil {
		s.err = err
	}
}

// Run works until Stop, the end of ctx or a task's panic. It leaves no goroutine.
func (s *Scheduler[L]) Run(ctx context.Context) error {
	defer s.close()
	const turnsPerCheck = 256
	for loops := 0; !s.stopped; loops++ {
		if (s.wall || loops%turnsPerCheck == 0) && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		switch {
		case s.timers.len() > 0 && s.timers.next() <= s.Now():
			s.fire(s.timers.pop())
		case s.wall && len(s.returned) > 0:
			s.takeBack(<-s.returned)
		case len(s.ready) > 0:
			s.resume(s.pick())
		case s.wall:
			s.idleWait(ctx)
		case s.timers.len() > 0:
			s.now = s.timers.next()
		default:
			return nil
		}
	}
	return s.err
}

func (s *Scheduler[L]) fire(t timer[L]) {
	if t.callback != nil {
		t.callback()
	} else {
		s.wake(t.waiter)
	}
}

func (s *Scheduler[L]) pick() *Task[L] {
	i, last := 0, len(s.ready)-1
	if last > 0 {
		i = s.random.IntN(last + 1)
	}
	t := s.ready[i]
	s.ready[i], s.ready = s.ready[last], s.ready[:last]
	return t
}

func (s *Scheduler[L]) resume(t *Task[L]) {
	s.turns++
	s.current = t
	t.next()
	s.current = nil
}

func (s *Scheduler[L]) close() {
	s.stopped = true
	for s.offloaded > 0 {
		s.takeBack(<-s.returned)
	}
	for _, t := range s.tasks {
		s.current, t.interrupt = t, Kill
		t.stop()
	}
	s.current = nil
}
