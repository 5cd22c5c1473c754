package explore

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// counterexample writes an example down as a scenario that needs no flags.
func (s *Subject) counterexample(e *example) Counterexample {
	c := Counterexample{
		Harm: e.harm, Mechanism: e.mechanism, Cause: e.cause(e.causeKey).Text, Fault: e.Fault, Where: e.Where, Seen: e.seen,
		Verdict: e.outcome.Verdict, History: e.history, Outcome: e.outcome,
	}
	file := e.Scenario()
	file.About, file.Link, file.Config, file.Consumers, file.Expect = c.Cause, "", s.Config, nil, nil
	if s.Entry.Name != "" {
		file.Consumers = []spec.Consumer{s.Entry}
		file.Expect = map[string]spec.Expectation{s.Entry.Name: {Verdict: string(c.Verdict)}}
	}
	// A fault that did not fire changed nothing, and would make a replay inconclusive.
	planned := file.Faults
	file.Faults = nil
	for i, f := range planned {
		if i >= len(e.history.Faults) || e.history.Faults[i].State == history.Fired {
			file.Faults = append(file.Faults, f)
		}
	}
	c.Scenario = string(file.YAML())
	return c
}
