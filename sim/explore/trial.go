package explore

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Subject is a consumer to explore.
type Subject struct {
	Name string
	// Run plays one scenario, and lists its steps if asked. It is called from
	// several goroutines at once.
	Run func(ctx context.Context, s *spec.Scenario, steps bool) (*history.History, error)
	// Lacks says why a fault does not apply to the consumer, or returns "". It may be nil.
	Lacks func(spec.Fault) string
	// Entry and Config select the consumer in a counterexample's file. Entry
	// is empty for a consumer that a file cannot name.
	Entry  spec.Consumer
	Config spec.Config
}

func (s *Subject) applies(f spec.Fault) bool { return s.Lacks == nil || s.Lacks(f) == "" }

// A Trial is a scenario with some faults added to its own.
type Trial struct {
	Base  *spec.Scenario
	Added []Aim
	// Fault and Where name the trial's window, and At places it on the map.
	// They default to those of the last Aim.
	Fault, Where string
	At           time.Duration
}

// An Aim is a fault aimed at one place in a run.
type Aim struct {
	Fault spec.Fault
	// Kind is the fault without its trigger, in words: "kill", "sink error".
	Kind  string
	Where string
	At    time.Duration

	edge int // its place in the order of the run's steps
}

// With returns the trial with one more fault, and in that fault's window.
func (t Trial) With(a Aim) Trial {
	return Trial{Base: t.Base, Added: append(slices.Clip(t.Added), a), Fault: a.Kind, Where: a.Where, At: a.At}
}

// Scenario returns what the trial runs. It shares all but its faults with Base.
func (t Trial) Scenario() *spec.Scenario {
	s := *t.Base
	s.Faults = slices.Clip(s.Faults)
	for _, a := range t.Added {
		s.Faults = append(s.Faults, a.Fault)
	}
	return &s
}

func (t Trial) String() string {
	var faults []string
	for _, f := range t.Scenario().Faults {
		faults = append(faults, f.String())
	}
	if faults == nil {
		return "no fault"
	}
	return strings.Join(faults, "; ")
}

// A judged trial has its outcome.
type judged struct {
	Trial
	history *history.History
	outcome check.Outcome
	// fired reports whether any fault had an effect.
	fired bool
}

// judge runs a trial. One fault can keep another from firing, which is no
// reason to doubt what became of the records, so the outcome ignores it.
func (s *Subject) judge(ctx context.Context, t Trial, steps bool) (*judged, error) {
	h, err := s.Run(ctx, t.Scenario(), steps)
	if err != nil {
		return nil, fmt.Errorf("running %s with %v: %w", s.Name, t, err)
	}
	return judgeHistory(t, h), nil
}

func judgeHistory(t Trial, h *history.History) *judged {
	faultless := *h
	faultless.Faults = nil
	fired := slices.ContainsFunc(h.Faults, func(f history.FaultStatus) bool { return f.State == history.Fired })
	return &judged{t, h, check.Judge(&faultless), fired}
}

// Breaches returns the causes of the harm in one trial that a promise forbids.
func Breaches(h *history.History, promise Guarantee) (causes []check.Cause) {
	for _, c := range judgeHistory(Trial{}, h).causes {
		if promise.Forbids(c.Harm) {
			causes = append(causes, *c)
		}
	}
	return causes
}

// A causeKey tells distinct causes apart.
type causeKey struct{ harm, mechanism string }

// causes yields those that count against the consumer. Aborted records that it
// asked to see do not, and nor do records that a cap on the run left unread.
func (j *judged) causes(yield func(causeKey, *check.Cause) bool) {
	for i := range j.outcome.Causes {
		c := &j.outcome.Causes[i]
		excused := c.Mechanism == check.AbortedOutput && j.history.ReadUncommitted ||
			c.Harm == "stalled" && j.outcome.Verdict == check.Inconclusive
		if !excused && !yield(causeKey{c.Harm, c.Mechanism}, c) {
			return
		}
	}
}

func (j *judged) cause(key causeKey) *check.Cause {
	for k, c := range j.causes {
		if k == key {
			return c
		}
	}
	return nil
}
