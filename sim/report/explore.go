package report

import (
	"io"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
)

// windowsShown bounds the lines per consumer. JSON has them all.
const windowsShown = 12

// Exploration writes each consumer's guarantee, windows of danger and counterexamples.
func Exploration(w io.Writer, r *explore.Report) error {
	var p page
	p.heading(r.Scenario, r.About)
	p.notRun(r.NotRun)
	for i := range r.Results {
		p.exploration(&r.Results[i])
	}
	if len(r.Results) > 1 {
		var rows [][]string
		for i := range r.Results {
			result := &r.Results[i]
			rows = append(rows, []string{plain(result.Consumer), guaranteeStyle(result.Guarantee).Render(string(result.Guarantee)), result.Evidence()})
		}
		p.line("")
		p.table([]string{"consumer", "guarantee seen", "evidence"}, rows, -1, -1)
	}
	return p.flush(w)
}

func guaranteeStyle(g explore.Guarantee) lipgloss.Style {
	switch g {
	case explore.ExactlyOnce:
		return good
	case explore.None, explore.AtMostOnce:
		return bad
	default:
		return wary
	}
}

func (p *page) exploration(r *explore.Result) {
	unless := ""
	if len(r.Conditions) > 0 && r.Verdicts[check.Loses] == 0 {
		unless = ", unless a condition below holds"
	}
	p.line("\n%s: %s; %s%s", bold.Render(plain(r.Consumer)), guaranteeStyle(r.Guarantee).Render(string(r.Guarantee)), r.Evidence(), unless)
	p.windows(r.Windows)
	for _, c := range r.Counterexamples {
		p.line("  cause %s, in %s: %s%s", bold.Render(c.Mechanism), words.Count(c.Seen, "trial"), plain(c.Cause), savedAs(c))
	}
	for _, c := range r.Conditions {
		p.line("  %s %s (guarantee then: %s): %s%s", wary.Render("if"), c.When, c.Guarantee, plain(c.Counterexample.Cause), savedAs(c.Counterexample))
	}
	if len(r.Findings) > 0 {
		p.line("  offset findings in some trial: %s", strings.Join(check.Kinds(r.Findings), ", "))
	}
	for _, what := range r.NotTried {
		p.line("  not tried: %s", plain(what))
	}
	for _, note := range r.Notes {
		p.line("  note: %s", plain(note))
	}
	if len(r.Counterexamples) > 0 && r.Counterexamples[0].File == "" {
		c := r.Counterexamples[0]
		_, file, _ := strings.Cut(c.Scenario, "\n") // its first line is the cause again
		p.line("  the smallest scenario for %s (--out DIR saves them all):", c.Mechanism)
		for line := range strings.Lines(file) {
			p.line("    %s", faint.Render(strings.TrimRight(line, "\n")))
		}
	}
}

func savedAs(c explore.Counterexample) string {
	if c.File == "" {
		return ""
	}
	return faint.Render(" (" + plain(c.File) + ")")
}

// A danger is the windows of one phase that end in one verdict.
type danger struct {
	where          string
	verdict        check.Verdict
	harmed, trials int
	faults         []string
}

func (p *page) windows(windows []explore.Window) {
	var dangers []*danger
	for _, verdict := range explore.BySeverity {
		first := len(dangers)
		for _, w := range windows {
			if w.Verdicts[verdict] == 0 {
				continue
			}
			i := slices.IndexFunc(dangers, func(d *danger) bool { return d.where == w.Where && d.verdict == verdict })
			if i < 0 {
				i, dangers = len(dangers), append(dangers, &danger{where: w.Where, verdict: verdict})
			}
			d := dangers[i]
			d.harmed, d.trials, d.faults = d.harmed+w.Verdicts[verdict], d.trials+w.Trials, append(d.faults, w.Fault)
		}
		slices.SortStableFunc(dangers[first:], func(a, b *danger) int { return b.harmed - a.harmed })
	}
	for _, d := range dangers[:min(len(dangers), windowsShown)] {
		p.line("  %s: %s, %d of %d %s", plain(d.where), verdictStyle(d.verdict).Render(string(d.verdict)), d.harmed, d.trials,
			faint.Render("("+plain(strings.Join(d.faults, ", "))+")"))
	}
	if more := len(dangers) - windowsShown; more > 0 {
		p.line("  ... and %s; --json lists them all", words.Count(more, "more window"))
	}
}
