package spark

import (
	"os"
	"path/filepath"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// faults follows a scenario's faults through a run.
type faults struct {
	list  []*fault
	steps map[spec.Step]int // begun so far, across restarts
}

type fault struct {
	spec.Fault
	triggered bool
	since     time.Duration
	errors    int // that a Fail fault has caused
}

func newFaults(plan []spec.Fault) *faults {
	fs := &faults{steps: map[spec.Step]int{}}
	for _, f := range plan {
		if f.At == nil && f.Before+f.During+f.After == "" {
			f.At = new(time.Duration)
		}
		f.Nth = f.Occurrence()
		fs.list = append(fs.list, &fault{Fault: f})
	}
	return fs
}

func (fs *faults) nextTimed() (next *fault) {
	for _, f := range fs.list {
		if !f.triggered && f.At != nil && (next == nil || *f.At < *next.At) {
			next = f
		}
	}
	return next
}

// reached counts a step, and returns the faults that this point of it triggers.
func (fs *faults) reached(when string, step spec.Step) (due []*fault) {
	if when == msgBefore || step == spec.StepPlan { // the job can only tell of a plan afterwards
		fs.steps[step]++
	}
	for _, f := range fs.list {
		aim := map[string]spec.Step{msgBefore: f.Before, msgDuring: f.During, msgAfter: f.After}[when]
		if !f.triggered && aim == step && f.Nth == fs.steps[step] {
			due = append(due, f)
		}
	}
	return due
}

// killAfter is the number of records after which a fault cuts the present output short, or nil.
func (fs *faults) killAfter() *int {
	for _, f := range fs.list {
		if !f.triggered && f.During == spec.StepOutput && f.Nth == fs.steps[spec.StepOutput] {
			return &f.Records
		}
	}
	return nil
}

// failing returns the fault that would fail an operation on a part, or nil.
func (fs *faults) failing(part spec.Part, now time.Duration) *fault {
	for _, f := range fs.list {
		lasts := f.For > 0 && now < f.since+f.For || f.For == 0 && f.errors < max(f.Times, 1)
		if f.Do == spec.Fail && f.On == part && f.triggered && lasts {
			return f
		}
	}
	return nil
}

// fails reports whether an operation on a part gets an error, and counts it.
func (fs *faults) fails(part spec.Part, now time.Duration) bool {
	f := fs.failing(part, now)
	if f != nil {
		f.errors++
	}
	return f != nil
}

// active reports whether a fault has yet to reach its time, or to heal.
func (fs *faults) active(now time.Duration) bool {
	for _, f := range fs.list {
		if f.triggered && now < f.since+f.For {
			return true
		}
	}
	return fs.nextTimed() != nil
}

func (fs *faults) statuses() (statuses []history.FaultStatus) {
	for _, f := range fs.list {
		state := history.Fired
		if !f.triggered || f.Do == spec.Fail && f.errors == 0 {
			state = history.Missed
		}
		statuses = append(statuses, history.FaultStatus{Fault: f.String(), State: state})
	}
	return statuses
}

func (r *run) fire(f *fault) error {
	if r.life == nil && (f.Do == spec.Kill || f.Do == spec.Stop) {
		return unsupported("%v, which comes while the job is down", f)
	}
	f.triggered, f.since = true, r.now
	if err := r.observe(); err != nil {
		return err
	}
	r.record(history.Event{Kind: history.Fault, Name: string(f.Do), Detail: f.String()})
	switch f.Do {
	case spec.Kill:
		return r.end(history.Event{Name: history.Killed}, f.Downtime())
	case spec.Stop:
		r.life.stopAsked, r.downAfterStop = time.Now(), f.Downtime()
		r.answer(answer{Stop: true})
	case spec.DeleteRecords:
		return r.topics.deleteRecords(r.ctx, f.Fault, r.record)
	case spec.DropCheckpoint:
		if r.life != nil {
			return unsupported("%v, which comes while the job runs", f)
		}
		r.checkpoint = nil
		return os.RemoveAll(filepath.Join(r.dir, checkpointFolder))
	}
	return nil
}
