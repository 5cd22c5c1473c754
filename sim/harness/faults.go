package harness

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// faults carries out the scenario's fault plan, and numbers the steps that trigger it.
type faults struct {
	*trial
	all    []*fault
	counts map[spec.Step]int
	edges  int
}

type fault struct {
	spec.Fault
	status    *history.FaultStatus
	triggered bool
	// A fault on a part lasts until this fair time, and for so many more strikes.
	until time.Duration
	left  int
	// A During fault whose output has begun fires after so many more records.
	counting  bool
	countdown int
}

// describe is Fault.String for a consumer that has no driver. It leaves out a
// downtime that the user did not set: events would belie it, since it is skipped.
func (fs *faults) describe(f spec.Fault) string {
	text := f.String()
	if fs.opts.Scenario == nil {
		text, _, _ = strings.Cut(text, ", down ")
	}
	if f == killIfEarly {
		text = strings.Replace(text, "after "+string(spec.StepEarlyCommit)+" 1", "once a commit passes a record that is not output", 1)
	}
	return strings.Replace(text, "the driver", "the consumer", 1)
}

func (fs *faults) arm() {
	fs.counts = map[spec.Step]int{}
	fs.history.Faults = make([]history.FaultStatus, len(fs.scenario.Faults))
	for i, planned := range fs.scenario.Faults {
		f := &fault{Fault: planned, status: &fs.history.Faults[i]}
		*f.status = history.FaultStatus{Fault: fs.describe(planned), State: history.Missed}
		if why := fs.habits.lacks(planned); why != "" {
			f.status.State, f.status.Why = history.NotApplicable, why
			continue
		}
		fs.all = append(fs.all, f)
		if f.At != nil {
			fs.clock.after(story, *f.At, func() { fs.fire(f, nil) })
		} else if f.Step() == "" {
			fs.clock.after(story, 0, func() { fs.fire(f, nil) })
		}
	}
}

// pending reports whether a fault has yet to have its effect. A wait for an
// early commit does not count: a sound consumer never makes one.
func (fs *faults) pending() bool {
	return slices.ContainsFunc(fs.all, func(f *fault) bool { return f.status.State == history.Missed && f.After != spec.StepEarlyCommit })
}

// inForce reports whether a lasting fault has yet to end.
func (fs *faults) inForce() bool {
	_, lasting := fs.clock.next(fair)
	return lasting
}

// struck records that a fault had its effect.
func (fs *faults) struck(f *fault, m *member) {
	e := history.Event{Kind: history.Fault, Name: string(f.Do), Detail: f.status.Fault}
	if m != nil {
		e.Actor = m.name
	}
	if f.status.State != history.Fired {
		fs.progress()
	}
	f.status.State, f.status.Why, fs.seen.fault = history.Fired, "", true
	fs.record(e)
}

// healAfter ends a lasting fault.
func (fs *faults) healAfter(f *fault, length time.Duration, undo func()) {
	fs.clock.after(fair, length, func() {
		undo()
		fs.record(history.Event{Kind: history.Heal, Name: string(f.Do), Detail: f.status.Fault})
		fs.progress()
		fs.wake()
	})
}

// close explains the faults whose trigger never came.
func (fs *faults) close() {
	for _, f := range fs.all {
		switch step := f.Step(); {
		case f.triggered:
		case step == spec.StepEarlyCommit:
			f.status.State, f.status.Why = history.NotApplicable, "no commit passed a record that was not output"
		case step == "":
			f.status.Why = "the run ended first"
		case fs.counts[step] >= f.Occurrence():
			f.status.Why = fmt.Sprintf("%s %d was cut short", step, f.Occurrence())
		default:
			f.status.Why = fmt.Sprintf("there were only %d of the step %q", fs.counts[step], step)
		}
	}
}

// beginStep counts an operation and fires the faults before it, which may kill
// or pause the process. end fires those after it.
func (m *member) beginStep(name spec.Step, records int) (end func()) {
	fs := &m.faults
	if m.state >= dying || m.over {
		return func() {}
	}
	fs.counts[name]++
	fs.counts[spec.AnyStep]++
	fs.edges++
	nth, number, now := fs.counts[name], fs.counts[spec.AnyStep], m.age()
	m.history.Steps = append(m.history.Steps, history.Step{
		At: now, Until: now, Opens: fs.edges, Name: string(name), Nth: nth, Actor: m.name, Records: records,
	})
	due := func(f *fault, trigger spec.Step) bool {
		return !f.triggered && (trigger == name && f.Occurrence() == nth || trigger == spec.AnyStep && f.Occurrence() == number)
	}
	for _, f := range fs.all {
		if due(f, f.Before) {
			fs.fire(f, m)
		} else if due(f, f.During) {
			f.counting, f.countdown = true, f.Records
		}
	}
	return func() {
		if m.over {
			return
		}
		fs.edges++
		step := &m.history.Steps[number-1]
		step.Until, step.Closes = m.age(), fs.edges
		for _, f := range fs.all {
			if due(f, f.After) {
				fs.fire(f, m)
			}
		}
	}
}

// portion fires the During faults that are due before the next of n records,
// and returns how many of them may be written before another is. Records that
// are indivisible go together.
func (m *member) portion(n int, divisible bool) int {
	for _, f := range m.faults.all {
		switch {
		case !f.counting || f.triggered:
		case f.countdown <= 0 || !divisible && f.countdown < n:
			m.faults.fire(f, m)
		default:
			n = min(n, f.countdown)
		}
	}
	for _, f := range m.faults.all {
		f.countdown -= n
	}
	return n
}

// strike uses up one strike of the first such fault that holds on a part.
func (m *member) strike(do spec.Action, part spec.Part) *fault {
	for _, f := range m.faults.all {
		if f.Do == do && f.On == part && f.left > 0 && m.clock.now[fair] < f.until && !m.over {
			f.left--
			m.faults.struck(f, m)
			return f
		}
	}
	return nil
}

// afflict starts a fail, slow or lose-reply fault. It has fired only once an
// operation has run into it.
func (fs *faults) afflict(f *fault) {
	f.until, f.left = math.MaxInt64, max(f.Times, 1)
	f.status.Why = fmt.Sprintf("nothing used the %s while the fault held", f.On)
	if f.For > 0 {
		f.until, f.left = fs.clock.now[fair]+f.For, cmp.Or(f.Times, math.MaxInt)
		fs.healAfter(f, f.For, func() {})
	}
}

// attempt runs an operation under whichever faults hold on its part.
func (m *member) attempt(ctx context.Context, part spec.Part, operation func() error) error {
	if err := m.hold(ctx, part); err != nil {
		return err
	}
	return m.try(ctx, part, operation)
}

// hold waits out a slow fault on a part, if there is one.
func (m *member) hold(ctx context.Context, part spec.Part) error {
	if err := m.ready(ctx); err != nil {
		return err
	}
	f := m.strike(spec.Slow, part)
	if f == nil {
		return nil
	}
	if part == spec.OnSink && m.sink.baited() {
		return m.holdUntilStill(ctx, f)
	}
	until := f.until
	if f.By > 0 || f.For == 0 {
		delay := cmp.Or(f.By, spec.DefaultDelay)
		until = m.clock.now[fair] + delay
		m.faults.healAfter(f, delay, func() {})
	}
	return m.await(ctx, func() bool { return m.clock.now[fair] >= until })
}

// holdUntilStill holds one write until the consumer has been still for the
// fault's length. On a busy machine, the writes that overtake it and their commit
// take longer than in the control. They may also be waiting for it, hence the limit.
func (m *member) holdUntilStill(ctx context.Context, f *fault) error {
	c, delay := &m.clock, cmp.Or(f.By, spec.DefaultDelay)
	limit, released := c.now[fair]+delay+m.drain, false
	var review func()
	review = func() {
		if m.sink.unanswered+m.sink.commitsWaiting > 0 {
			m.sink.busyAt = c.now[fair]
		}
		if wait := min(max(c.worked, m.sink.busyAt)+delay, limit) - c.now[fair]; wait > 0 && m.state < dying {
			c.after(fair, min(wait, slowTick), review)
		} else {
			m.faults.healAfter(f, 0, func() { released = true })
		}
	}
	review()
	return m.await(ctx, func() bool { return released })
}

// try runs an operation unless it is to fail, and may lose its answer.
func (m *member) try(ctx context.Context, part spec.Part, operation func() error) error {
	if err := m.ready(ctx); err != nil {
		return err
	}
	err := ErrRefused
	if m.strike(spec.Fail, part) == nil {
		unanswered := m.strike(spec.LoseReply, part) != nil
		if err = operation(); err == nil && unanswered {
			err = ErrUnanswered
		}
	}
	// Failures in a row take ever more time, or a retry loop with no backoff
	// would stop a virtual clock and flood the history.
	m.refusals[part]++
	if n := m.refusals[part]; err == nil {
		m.refusals[part] = 0
	} else if n > 1 && m.state < dying {
		m.unlocked(func() { time.Sleep(min(slowTick/2*time.Duration(1+n/20), lull/2)) })
	}
	return err
}
