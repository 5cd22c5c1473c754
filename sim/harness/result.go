package harness

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/child"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Result is what the trials showed of one consumer.
type Result struct {
	explore.Result
	Promise explore.Guarantee
	// Cases has every planned trial, the control first.
	Cases []Case
	// Gaps name, in a word or two each, the kinds of fault that were not all tried.
	Gaps []string

	savedIn string
}

// A Case is one planned trial.
type Case struct {
	Name, Kind string
	// Faults are its faults in words.
	Faults string
	// Skipped says why it was not run, or why a fault of it did not fire.
	Skipped string
	// Breaches are the causes of the harm that the promise forbids.
	Breaches []check.Cause
	// Hints are advice on some of the breaches, by mechanism.
	Hints map[string]string
	// Log is the tail of the consumer's stderr.
	Log  string
	Took time.Duration
	// History is nil unless it ran.
	History  *history.History
	Scenario *spec.Scenario
}

// Kept reports whether the trials vouch for the promise.
func (r *Result) Kept() bool { return r.Guarantee.Keeps(r.Promise) }

// Breaches returns one counterexample for each way in which the promise was broken.
func (r *Result) Breaches() []explore.Counterexample {
	return slices.DeleteFunc(slices.Clone(r.Counterexamples), func(c explore.Counterexample) bool { return !r.Promise.Forbids(c.Harm) })
}

// CaseOf finds the trial that a counterexample comes from.
func (r *Result) CaseOf(c *explore.Counterexample) *Case {
	return &r.Cases[slices.IndexFunc(r.Cases, func(k Case) bool { return k.History == c.History })]
}

func (c *checker) result() *Result {
	r := &Result{Promise: c.opts.Promise}
	var doubts, notes []string
	for _, p := range c.plans {
		k := c.describe(p)
		r.Cases = append(r.Cases, k)
		if k.History == nil {
			continue
		}
		for _, note := range c.played[p.name].notes {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
		if p.scenario == c.opts.Scenario && k.Skipped != "" && slices.ContainsFunc(k.History.Faults, missed) {
			doubts = append(doubts, "in the scenario, "+k.Skipped)
		}
	}
	r.Result = c.session.Result(doubts...)
	if c.broken && r.Guarantee == explore.Inconclusive {
		r.Guarantee, r.Notes = explore.None, nil
	}
	r.Untried, r.NotTried, r.Points = 0, []string{}, nil
	r.listGaps()
	if c.opts.Only != "" {
		r.Gaps, r.NotTried = append(r.Gaps, "all other trials"), append(r.NotTried, "all other trials: only "+c.opts.Only+" was asked for")
	}
	r.Notes = append(r.Notes, notes...)
	if c.opts.Command != nil && c.opts.Output.isLines() && c.opts.Output.File == "" && !child.Unbuffered {
		r.Notes = append(r.Notes, "on this system the output is a pipe: a line that the consumer buffers, and does not flush, counts as not output")
	}
	if c.opts.Output.ReadBack != nil {
		r.Notes = append(r.Notes, "the sink is read back now and then, so the order of records is not checked")
	}
	if s := c.opts.Scenario; s != nil && (len(s.Consumers)+len(s.Expect) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(s.Config)), func(key string) bool { return key != "sink" })) {
		r.Notes = append(r.Notes, "the scenario's config, consumers and expect are for built-in consumers, and were not used")
	}
	return r
}

func missed(f history.FaultStatus) bool { return f.State == history.Missed }

const leftOut = "the promise was already broken"

func (c *checker) describe(p plan) Case {
	k := Case{Name: p.name, Kind: p.kind, Skipped: p.unfit, Scenario: p.scenario, Faults: "no fault"}
	t := c.played[p.name]
	if t == nil {
		if k.Skipped == "" {
			k.Skipped = leftOut
		}
		return k
	}
	k.History, k.Took, k.Breaches, k.Log = t.history, t.took, t.breaches(), t.log()
	var fired, unfired []string
	for i, f := range t.history.Faults {
		if f.State == history.Fired {
			fired = append(fired, f.Fault)
		} else if p.scenario.Faults[i] != killIfEarly {
			unfired = append(unfired, fmt.Sprintf("%q never fired: %s", f.Fault, f.Why))
		}
	}
	if i := slices.Index(p.scenario.Faults, killIfEarly); i >= 0 && t.history.Faults[i].State == history.Fired {
		unfired = nil // it found what they were for
	}
	k.Skipped = strings.Join(unfired, "; ")
	if len(fired) > 0 {
		k.Faults = strings.Join(fired, "; ")
	}
	k.Hints = map[string]string{}
	for _, cause := range k.Breaches {
		k.Hints[cause.Mechanism] = t.advise(cause)
	}
	return k
}

// advise says which setting may lie behind a breach, or returns "".
func (t *trial) advise(cause check.Cause) string {
	switch {
	case cause.Harm == "stalled":
		return t.hint
	case cause.Mechanism == check.AbortedOutput && t.seen.uncommitted:
		return "it fetches with the isolation level read_uncommitted; exactly-once needs read_committed"
	case cause.Mechanism == check.CommitWithoutOutput && slices.ContainsFunc(t.scenario.Faults, func(f spec.Fault) bool { return f.On == spec.OnSink }):
		return fmt.Sprintf("nothing more came out in %v; if it stores failed writes and retries later than that, raise %s", t.drain, t.opts.Setting("drain"))
	}
	return ""
}

// listGaps says which trials were not tried, grouped by the reason.
func (r *Result) listGaps() {
	var reasons []string
	names := map[string][]string{}
	for _, k := range r.Cases {
		if k.Skipped == "" {
			continue
		}
		if names[k.Skipped] == nil {
			reasons = append(reasons, k.Skipped)
		}
		names[k.Skipped] = append(names[k.Skipped], k.Name)
		gap := k.Kind
		if gap == "" {
			gap = "the scenario's faults"
		}
		if slices.ContainsFunc(r.Cases, func(other Case) bool { return other.Kind == k.Kind && other.Skipped == "" }) {
			gap += " (in part)"
		}
		if !slices.Contains(r.Gaps, gap) {
			r.Gaps = append(r.Gaps, gap)
		}
	}
	for _, why := range reasons {
		what := strings.Join(names[why], ", ")
		if why == leftOut {
			r.Untried = len(names[why])
			what = fmt.Sprintf("%d more trials", r.Untried)
		}
		r.NotTried = append(r.NotTried, what+": "+why)
	}
}
