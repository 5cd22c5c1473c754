package sched

import (
	"fmt"
	"iter"
	"runtime/debug"
	"time"
)

// A Task is a coroutine. One that has finished is reused for the next.
type Task[L any] struct {
	Local L

	work      func() // nil while idle
	next      func() (struct{}, bool)
	stop      func()
	yield     func(struct{}) bool
	parked    bool
	parks     int // tells a wake-up for this wait from one for an earlier wait
	interrupt *Interrupt
}

// An Interrupt unwinds a task's stack as a panic.
type Interrupt struct{ Reason string }

// Kill is the Interrupt that ends a task. No task may recover it.
var Kill = &Interrupt{"killed"}

type waiter[L any] struct {
	task *Task[L]
	park int
}

// Go starts a task, which first runs once the caller gives way.
func (s *Scheduler[L]) Go(local L, work func()) {
	if s.stopped {
		return
	}
	var t *Task[L]
	if last := len(s.idle) - 1; last >= 0 {
		t, s.idle = s.idle[last], s.idle[:last]
	} else {
		t = new(Task[L])
		t.next, t.stop = iter.Pull(func(yield func(struct{}) bool) {
			t.yield = yield
			for s.perform(t); yield(struct{}{}); {
				s.perform(t)
			}
		})
		s.tasks = append(s.tasks, t)
	}
	t.Local, t.work, t.interrupt = local, work, nil
	s.ready = append(s.ready, t)
}

func (s *Scheduler[L]) perform(t *Task[L]) {
	defer func() {
		if p := recover(); p != nil && p != any(Kill) {
			s.Stop(fmt.Errorf("the consumer panicked: %v\n%s", p, debug.Stack()))
		}
		t.work = nil
		s.idle = append(s.idle, t)
	}()
	if t.interrupt == nil {
		t.work()
	}
}

// Current is the running task, or nil in a callback.
func (s *Scheduler[L]) Current() *Task[L] { return s.current }

// Tasks yields the tasks that have work and were not killed.
func (s *Scheduler[L]) Tasks(yield func(*Task[L]) bool) {
	for _, t := range s.tasks {
		if t.work != nil && t.interrupt != Kill && !yield(t) {
			return
		}
	}
}

// Interrupt makes a task panic with i when it next waits or calls Check, at
// once if it is waiting.
func (s *Scheduler[L]) Interrupt(t *Task[L], i *Interrupt) {
	t.interrupt = i
	s.wake(waiter[L]{t, t.parks})
}

// Recovered lets the current task go on after an Interrupt other than Kill.
func (s *Scheduler[L]) Recovered() {
	if s.current.interrupt != Kill {
		s.current.interrupt = nil
	}
	s.Check()
}

// Check unwinds the current task if it was interrupted or the scheduler has stopped.
func (s *Scheduler[L]) Check() {
	if s.stopped {
		panic(Kill)
	}
	if i := s.current.interrupt; i != nil {
		panic(i)
	}
}

// Sleep gives way for d, unless d is not positive.
func (s *Scheduler[L]) Sleep(d time.Duration) {
	if d > 0 {
		s.timers.push(timer[L]{at: s.Now() + d, waiter: s.nextWait()})
		s.park()
	}
}

func (s *Scheduler[L]) nextWait() waiter[L] { return waiter[L]{s.current, s.current.parks + 1} }

func (s *Scheduler[L]) park() {
	t := s.current
	t.parks++
	s.Check()
	t.parked = true
	t.yield(struct{}{})
	s.Check()
}

func (s *Scheduler[L]) wake(w waiter[L]) {
	if t := w.task; t.parked && t.parks == w.park {
		t.parked = false
		s.ready = append(s.ready, t)
	}
}
