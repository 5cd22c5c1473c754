package stage

import (
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// faults carries out the scenario's fault plan.
type faults struct {
	run    *run
	all    []fault
	active []*fault // fail, slow and lose-reply, from their trigger on
}

type fault struct {
	spec.Fault
	status    *history.FaultStatus
	triggered bool
	// A fault on a part lasts until this time and for so many more strikes.
	until time.Duration
	left  int
}

func (fs *faults) arm() {
	r := fs.run
	fs.all = make([]fault, len(r.scenario.Faults))
	r.history.Faults = make([]history.FaultStatus, len(fs.all))
	for i, planned := range r.scenario.Faults {
		f := &fs.all[i]
		f.Fault, f.status = planned, &r.history.Faults[i]
		*f.status = history.FaultStatus{Fault: planned.String(), State: history.Missed}
		switch why := NotApplicable(planned, r.program); {
		case why != "":
			f.status.State, f.status.Why = history.NotApplicable, why
		case f.Step() != "":
			r.steps.waiting = append(r.steps.waiting, f)
		default:
			fs.schedule(f)
		}
	}
}

func (fs *faults) schedule(f *fault) {
	r, at := fs.run, time.Duration(0)
	if f.At != nil {
		at = *f.At
	}
	r.drain.troubleUntil(at)
	r.sched.At(at, func() {
		if !actionFor(f.Do).needsDriver || r.life != nil {
			fs.fire(f)
		} else { // after a start at this very instant, if there is one
			r.sched.At(at, func() { fs.fire(f) })
		}
	})
}

// NotApplicable says why a fault cannot be aimed at a program, or returns "".
func NotApplicable(f spec.Fault, p *world.Program) string {
	if step := f.Step(); step != "" && step != spec.AnyStep && !slices.Contains(p.Steps, step) {
		return fmt.Sprintf("it has no %s step", step)
	}
	if f.On != "" && !slices.Contains(p.Parts, f.On) {
		return fmt.Sprintf("it has no %s", f.On)
	}
	if lacks := actionFor(f.Do).lacks; lacks != nil {
		return lacks(f, p)
	}
	return ""
}

// fire acts on a fault whose trigger has come. The calling task may be dead afterwards.
func (fs *faults) fire(f *fault) {
	f.triggered = true
	a := actionFor(f.Do)
	if a.needsDriver && fs.run.life == nil {
		f.status.Why = fmt.Sprintf("the driver was already down at %s", spec.FormatDuration(fs.run.now()))
		return
	}
	a.do(fs.run, f)
}

// struck records that a fault had its effect.
func (fs *faults) struck(f *fault, actor string) {
	r := fs.run
	f.status.State, f.status.Why = history.Fired, ""
	r.drain.troubleUntil(r.now())
	r.record(history.Event{Kind: history.Fault, Name: string(f.Do), Actor: actor, Detail: f.status.Fault})
}

// close explains the faults whose trigger never came.
func (fs *faults) close() {
	for i := range fs.all {
		f := &fs.all[i]
		switch step := f.Step(); {
		case f.triggered || f.status.Why != "":
		case step == "":
			f.status.Why = "the run ended first"
		case fs.run.steps.occurred(step) >= f.Occurrence():
			f.status.Why = fmt.Sprintf("%s %d was cut short", step, f.Occurrence())
		default:
			f.status.Why = fmt.Sprintf("there were only %d of the step %q", fs.run.steps.occurred(step), step)
		}
	}
}
