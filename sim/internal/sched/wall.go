package sched

import (
	"context"
	"time"
)

// timerSlack is how late the runtime may wake a sleeper on a machine with nothing else to do.
const timerSlack = 2 * time.Millisecond

// Offload runs work that may block or take long. On the wall clock it gets a
// goroutine while other tasks go on. It always runs to its end: the caller
// can note its effect, and must then call Check.
func (s *Scheduler[L]) Offload(work func()) {
	t := s.current
	if !s.wall || t == nil || s.stopped {
		work()
		return
	}
	var panicked any
	s.offloaded++
	go func() {
		defer func() {
			panicked = recover()
			s.returned <- t
		}()
		work()
	}()
	t.yield(struct{}{})
	if panicked != nil {
		panic(panicked)
	}
}

func (s *Scheduler[L]) takeBack(t *Task[L]) {
	s.offloaded--
	s.ready = append(s.ready, t)
}

// Idle is how much of the wall clock's time has passed with nothing to do but
// wait for a timer. It stands still while the machine keeps anyone waiting.
func (s *Scheduler[L]) Idle() time.Duration { return s.idled }

// AtRest reports whether every task but the caller waits for a timer or a signal.
func (s *Scheduler[L]) AtRest() bool { return s.offloaded == 0 && len(s.ready) == 0 }

// idleWait blocks until the next timer is due or offloaded work returns.
func (s *Scheduler[L]) idleWait(ctx context.Context) {
	var due <-chan time.Time
	if s.timers.len() > 0 {
		began, next := s.Now(), s.timers.next()
		due = time.After(next - began)
		if s.offloaded == 0 && next > began {
			defer func() { s.idled += min(s.Now(), next+timerSlack) - began }()
		}
	}
	select {
	case t := <-s.returned:
		s.takeBack(t)
	case <-due:
	case <-ctx.Done():
	}
}
