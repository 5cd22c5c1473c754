package sched

import (
	"context"
	"time"
)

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

// idleWait blocks until the next timer is due or offloaded work returns.
func (s *Scheduler[L]) idleWait(ctx context.Context) {
	var due <-chan time.Time
	if s.timers.len() > 0 {
		due = time.After(s.timers.next() - s.Now())
	}
	select {
	case t := <-s.returned:
		s.takeBack(t)
	case <-due:
	case <-ctx.Done():
	}
}
