// Package explore runs a consumer many times, with a fault in a different
// place each time, and sums up the trials: the guarantee seen, the windows of
// danger, and a small counterexample for each cause.
//
// Most programs want sim.Explore or package simtest, which are built on it.
package explore

import (
	"fmt"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// A Report holds each consumer's result in one exploration.
type Report struct {
	Scenario string   `json:"scenario"`
	About    string   `json:"about,omitempty"`
	Seed     int64    `json:"seed"`
	Results  []Result `json:"results"`
	// NotRun names each consumer that was left out because the settings do not suit it, and says why.
	NotRun []string `json:"not_run,omitempty"`
}

// A Result sums up one consumer's trials.
type Result struct {
	Consumer string `json:"consumer"`
	// Trials counts the runs that were executed and judged. Runs for
	// shrinking and for conditions are not among them.
	Trials    int       `json:"trials"`
	Guarantee Guarantee `json:"guarantee"`
	// Verdicts counts the trials by what became of their records.
	Verdicts map[check.Verdict]int `json:"verdicts"`
	// Findings has the first of each kind, place and partition in any trial.
	Findings        []check.Finding  `json:"findings"`
	Windows         []Window         `json:"windows"`
	Counterexamples []Counterexample `json:"counterexamples"`
	// Conditions are circumstances outside the scenario that change the answer.
	Conditions []Condition `json:"conditions,omitempty"`
	// NotTried says which faults could not be tried, and why.
	NotTried []string `json:"not_tried"`
	// Untried counts the planned trials that a budget left out.
	Untried int      `json:"untried,omitempty"`
	Notes   []string `json:"notes,omitempty"`
	// Points map the trials by fault and time.
	Points []Point `json:"points,omitempty"`
}

// Evidence says what the trials showed, such as "no loss in 412 trials, duplicates in 96".
func (r *Result) Evidence() string {
	trials := words.Count(r.Trials, "trial")
	parts := []string{"no loss in " + trials}
	if n := r.Verdicts[check.Loses]; n > 0 {
		parts[0] = fmt.Sprintf("loses in %d of %s", n, trials)
	} else if r.Guarantee == ExactlyOnce {
		parts[0] = "no loss and no duplicate in " + trials
	}
	for _, verdict := range BySeverity {
		if n := r.Verdicts[verdict]; n > 0 && verdict != check.Loses && verdict != check.Clean {
			parts = append(parts, fmt.Sprintf("%s in %d", verdict, n))
		}
	}
	return strings.Join(parts, ", ")
}

// A Guarantee is what no trial contradicted. It is evidence, not proof.
type Guarantee string

// The guarantees. Stalled and phantom records break them all.
const (
	ExactlyOnce Guarantee = "exactly-once"
	AtLeastOnce Guarantee = "at-least-once" // no trial lost a record
	AtMostOnce  Guarantee = "at-most-once"  // no trial duplicated one
	None        Guarantee = "none"
	// Inconclusive means that the trials cannot vouch for the consumer: nothing
	// was owed, no fault fired, or Result.Notes give another reason.
	Inconclusive Guarantee = "inconclusive"
)

// ParsePromise reads a guarantee that a consumer can promise.
func ParsePromise(text string) (Guarantee, error) {
	switch g := Guarantee(strings.ToLower(text)); g {
	case ExactlyOnce, AtLeastOnce, AtMostOnce:
		return g, nil
	}
	return "", fmt.Errorf("unknown promise %q; want %s, %s or %s", text, AtLeastOnce, AtMostOnce, ExactlyOnce)
}

// Keeps reports whether g is at least as strong as a promise.
func (g Guarantee) Keeps(promise Guarantee) bool { return g == promise || g == ExactlyOnce }

// Forbids reports whether a promise rules out a check.Cause's Harm.
func (g Guarantee) Forbids(harm string) bool {
	switch harm {
	case "lost":
		return g != AtMostOnce
	case "duplicated":
		return g != AtLeastOnce
	}
	return harm != "expired"
}

// A Window is one kind of fault in one phase of the consumer's work.
type Window struct {
	// Where is a phase in words, such as "between output and commit".
	Where  string `json:"where"`
	Fault  string `json:"fault"`
	Trials int    `json:"trials"`
	// Verdicts counts the trials that did harm, by the worst that each did.
	Verdicts map[check.Verdict]int `json:"verdicts,omitempty"`
}

// A Point is the trials of one kind of fault in one short stretch of time.
type Point struct {
	Fault  string        `json:"fault"`
	At     time.Duration `json:"at"`
	Trials int           `json:"trials"`
	// Verdict is the worst among them. Where and Example describe that trial.
	Verdict check.Verdict `json:"verdict"`
	Where   string        `json:"where"`
	Example string        `json:"example"`
}

// A Counterexample shows one cause of harm.
type Counterexample struct {
	// Harm and Mechanism are those of a check.Cause, and Cause is its sentence.
	Harm      string `json:"harm"`
	Mechanism string `json:"mechanism"`
	Cause     string `json:"cause"`
	// Fault and Where name its window. They are empty if it needs no added fault.
	Fault string `json:"fault"`
	Where string `json:"where"`
	// Seen counts the trials that had this cause.
	Seen int `json:"seen"`
	// Scenario is a scenario file, and Verdict the result of running it.
	Scenario string        `json:"scenario"`
	Verdict  check.Verdict `json:"verdict"`
	// File is where the scenario was saved, if it was.
	File string `json:"file,omitempty"`

	History *history.History `json:"-"`
	Outcome check.Outcome    `json:"-"`
}

// A Condition is a circumstance that settings cannot show, with its effect.
type Condition struct {
	Name string `json:"name"`
	// When completes "unless ...".
	When           string         `json:"when"`
	Trials         int            `json:"trials"`
	Guarantee      Guarantee      `json:"guarantee"`
	Counterexample Counterexample `json:"counterexample"`
}
