package stage

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// steps numbers the consumer's operations and fires the faults aimed at them.
type steps struct {
	run     *run
	total   int
	edges   int         // beginnings and ends, when steps are listed
	counts  []stepCount // few enough to search
	waiting []*fault
}

type stepCount struct {
	name spec.Step
	n    int
}

func (s *steps) counter(name spec.Step) *int {
	for i := range s.counts {
		if s.counts[i].name == name {
			return &s.counts[i].n
		}
	}
	s.counts = append(s.counts, stepCount{name: name})
	return &s.counts[len(s.counts)-1].n
}

// occurred counts the steps so far that a trigger of this name would count.
func (s *steps) occurred(name spec.Step) int {
	if name == spec.AnyStep {
		return s.total
	}
	return *s.counter(name)
}

// do runs work as a step. parts are those whose faults work is subject to,
// the most telling first.
func (s *steps) do(name spec.Step, parts []spec.Part, work func() error) error {
	r := s.run
	r.sched.Check()
	task, count := r.task(), s.counter(name)
	*count++
	s.total++
	nth, number, outer := *count, s.total, task.within
	if r.options.Steps {
		s.edges++
		step := history.Step{At: r.now(), Until: r.now(), Opens: s.edges,
			Name: string(name), Nth: nth, Actor: task.at.name, Within: string(outer)}
		if len(parts) > 0 {
			step.Part = string(parts[0])
		}
		r.history.Steps = append(r.history.Steps, step)
	}
	matches := func(f *fault, trigger spec.Step) bool {
		return trigger == name && f.Occurrence() == nth || trigger == spec.AnyStep && f.Occurrence() == number
	}

	if name == spec.StepOutput {
		r.sink.beginBatch()
	}
	for _, f := range s.waiting {
		if matches(f, f.Before) {
			r.faults.fire(f)
		} else if matches(f, f.During) {
			r.sink.during = append(r.sink.during, f)
		}
	}
	r.sched.Check()

	task.within = name
	err := work()
	r.sched.Check()
	task.within = outer

	if r.options.Steps {
		step := &r.history.Steps[number-1]
		s.edges++
		step.Unsynced = r.disks.unsynced > 0
		step.Until, step.Closes = r.now(), s.edges
		if name == spec.StepOutput {
			step.Records = r.sink.batchRecords
		}
	}
	if name == spec.StepOutput {
		r.sink.endBatch()
	}
	for _, f := range s.waiting {
		if matches(f, f.After) {
			r.faults.fire(f)
		}
	}
	r.sched.Check()
	return err
}

// doSubject is do for an operation that a fault on its parts delays or fails as a whole.
func (s *steps) doSubject(name spec.Step, parts []spec.Part, work func() error) error {
	return s.do(name, parts, func() error { return s.run.faults.subject(parts, work) })
}
