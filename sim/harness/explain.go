package harness

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
)

// Headline says in one line whether the promise held, and what was not tried.
func (r *Result) Headline() string {
	switch {
	case len(r.Breaches()) > 0:
		broke := 0
		for _, k := range r.Cases {
			broke += min(len(k.Breaches), 1)
		}
		return fmt.Sprintf("%s is broken in %d of %d trials", r.Promise, broke, r.Trials)
	case !r.Kept():
		return fmt.Sprintf("%s is not shown: the trials are inconclusive", r.Promise)
	}
	text := fmt.Sprintf("%s held: %s", r.Promise, r.Evidence())
	if len(r.Gaps) > 0 {
		text += "; NOT TRIED: " + strings.Join(r.Gaps, ", ")
	}
	return text
}

// Report is the whole result as plain text. next, if set, says under each breach how to see it again.
func (r *Result) Report(next func(*explore.Counterexample) []string) string {
	lines := []string{r.Headline()}
	for i := range r.Counterexamples {
		if c := &r.Counterexamples[i]; r.Promise.Forbids(c.Harm) {
			lines = append(lines, "", r.Explain(c))
			if next != nil {
				for _, line := range next(c) {
					lines = append(lines, "  "+line)
				}
			}
		}
	}
	if remarks := r.remarks(); len(remarks) > 0 {
		lines = append(append(lines, ""), remarks...)
	}
	return strings.Join(lines, "\n")
}

// needless are the causes of harm that a promise may allow, but no fault forces.
var needless = []string{check.PositionOneShort, check.Rewound, check.ResetToLatest}

func (r *Result) remarks() (lines []string) {
	for _, c := range r.Counterexamples {
		if !r.Promise.Forbids(c.Harm) && slices.Contains(needless, c.Mechanism) {
			lines = append(lines, fmt.Sprintf("allowed, but avoidable: %s: %s", c.Mechanism, c.Cause))
		}
	}
	for _, kind := range check.Kinds(r.Findings) {
		f := r.Findings[slices.IndexFunc(r.Findings, func(f check.Finding) bool { return string(f.Kind) == kind })]
		lines = append(lines, fmt.Sprintf("offset finding in some trial: %s, on %v: %s", kind, f.Partition, f.Detail))
	}
	for _, what := range r.NotTried {
		lines = append(lines, "not tried: "+what)
	}
	for _, note := range r.Notes {
		lines = append(lines, "note: "+note)
	}
	for i := range lines {
		lines[i] = printable(lines[i])
	}
	return lines
}

// eventsShown bounds the events under one breach.
const eventsShown = 10

// Explain tells one counterexample: its cause, its trial and the few events that matter.
func (r *Result) Explain(c *explore.Counterexample) string {
	k := r.CaseOf(c)
	lines := []string{fmt.Sprintf("%s: %s", c.Mechanism, c.Cause), fmt.Sprintf("  in the trial %s: %s", k.Name, k.Faults)}
	if c.Seen > 1 {
		lines[1] += fmt.Sprintf(" (and in %d more)", c.Seen-1)
	}
	log := check.NewLog(c.History)
	for _, i := range telling(c) {
		lines = append(lines, fmt.Sprintf("    %8v  %s", c.History.Events[i].At.Round(time.Millisecond), log.Describe(i)))
	}
	if hint := k.Hints[c.Mechanism]; hint != "" {
		lines = append(lines, "  "+hint)
	}
	for i := range lines {
		lines[i] = printable(lines[i])
	}
	if c.Harm == "stalled" && k.Log != "" {
		lines = append(lines, indent(strings.TrimPrefix(logTail(k.Log), "\n"), "  "))
	}
	return strings.Join(lines, "\n")
}

// telling picks the events of a cause, and the first of each fault.
func telling(c *explore.Counterexample) (events []int) {
	causes := c.Outcome.Causes
	events = slices.Clone(causes[slices.IndexFunc(causes, func(cause check.Cause) bool { return cause.Text == c.Cause })].Events)
	var told []string
	for i, e := range c.History.Events {
		if e.Kind == history.Fault && !slices.Contains(told, e.Detail) && len(events) < eventsShown {
			told, events = append(told, e.Detail), append(events, i)
		}
	}
	slices.Sort(events)
	return slices.Compact(events)
}

// printable makes a consumer's text fit a line, without its colours.
func printable(text string) string { return words.OneLine(colours.ReplaceAllString(text, "")) }

func indent(text, by string) string {
	lines := strings.Split(text, "\n")
	for i := range lines {
		lines[i] = by + printable(lines[i])
	}
	return strings.Join(lines, "\n")
}
