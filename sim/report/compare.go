package report

import (
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/charmbracelet/x/term"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
)

// harms are the counts that a cell of the comparison shows, with their labels.
var harms = []struct{ count, label string }{
	{"lost", "lost"}, {"phantom", "phantom"}, {"stalled", "stalled"}, {"expired", "expired"}, {"duplicated", "dup"}, {"skipped", "skipped"},
}

// findingMarks are the letters that stand for findings in a cell.
var findingMarks = []struct {
	kind check.FindingKind
	mark string
}{
	{check.Ahead, "A"}, {check.Behind, "B"}, {check.Diverged, "D"}, {check.BeyondEnd, "E"},
	{check.Missing, "M"}, {check.NonOwner, "N"}, {check.Rewind, "R"},
}

// Compare writes scenarios by consumers as one table. Scenarios that name
// consumers of their own, which would leave it mostly empty, follow as lines.
func Compare(w io.Writer, reports []*sim.Report) error {
	columns := commonConsumers(reports)
	var p, rest page
	var rows [][]string
	var notRun []string
	marked := map[check.FindingKind]bool{}
	for _, r := range reports {
		row, filled := append([]string{plain(r.Scenario)}, make([]string, len(columns))...), false
		var others []string
		notRun = append(notRun, r.NotRun...)
		for i := range r.Results {
			result := &r.Results[i]
			if column := slices.Index(columns, result.Consumer); column >= 0 {
				row[1+column], filled = cell(result, "\n", marked), true
			} else {
				others = append(others, plain(result.Consumer)+" "+cell(result, ", ", marked))
			}
		}
		if filled {
			rows = append(rows, row)
		}
		if others != nil {
			rest.line("%s: %s", plain(r.Scenario), strings.Join(others, "; "))
		}
	}
	if rows != nil {
		headers := []string{"scenario"}
		for _, name := range columns {
			headers = append(headers, plain(name))
		}
		p.bands(headers, rows, terminalWidth(w))
	}
	p.WriteString(rest.String())
	p.notRun(slices.Compact(slices.Sorted(slices.Values(notRun))))
	p.legend(marked)
	p.failures(reports)
	return p.flush(w)
}

// terminalWidth is unbounded for anything but a terminal.
func terminalWidth(w io.Writer) int {
	if f, ok := w.(*os.File); ok {
		if width, _, err := term.GetSize(f.Fd()); err == nil && width > 0 {
			return width
		}
	}
	return math.MaxInt
}

// bands adds a table as several that fit a width, each with the first column.
func (p *page) bands(headers []string, rows [][]string, width int) {
	all := append([][]string{headers}, rows...)
	widths := columnWidths(all)
	for from, to := 1, 1; from < len(headers); from = to {
		for used := widths[0]; to < len(headers); to++ {
			used += len(gap) + widths[to]
			if used > width && to > from {
				break
			}
		}
		band := make([][]string, len(all))
		for i, row := range all {
			band[i] = slices.Concat(row[:1], row[from:to])
		}
		if from > 1 {
			p.line("")
		}
		p.table(band[0], band[1:], -1, -1)
	}
}

// commonConsumers lists them all if they are few, and otherwise those that
// take part in at least a third of the scenarios.
func commonConsumers(reports []*sim.Report) (names []string) {
	const few = 8
	appearances := map[string]int{}
	for _, r := range reports {
		for _, result := range r.Results {
			appearances[result.Consumer]++
			if appearances[result.Consumer] == 1 {
				names = append(names, result.Consumer)
			}
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return len(appearances) > few && 3*appearances[name] < len(reports) })
}

// cell sums up a result. Given marked, it adds the letters of findings, and notes them there.
func cell(r *sim.Result, separator string, marked map[check.FindingKind]bool) string {
	var parts []string
	if r.Verdict == check.Inconclusive {
		parts = append(parts, string(r.Verdict))
	}
	for _, harm := range harms {
		if n := r.Count(harm.count); n > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", harm.label, n))
		}
	}
	if parts == nil && r.Verdict == check.NotApplicable {
		parts = []string{"n/a"}
	} else if parts == nil {
		parts = []string{string(r.Verdict)}
	}
	for i, part := range parts {
		parts[i] = verdictStyle(r.Verdict).Render(part)
	}
	marks := ""
	for _, m := range findingMarks {
		if marked != nil && slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Kind == m.kind }) {
			marks, marked[m.kind] = marks+m.mark, true
		}
	}
	if marks != "" {
		parts[len(parts)-1] += faint.Render(" [" + marks + "]")
	}
	return strings.Join(parts, separator)
}

func (p *page) legend(marked map[check.FindingKind]bool) {
	var keys []string
	for _, m := range findingMarks {
		if marked[m.kind] {
			keys = append(keys, m.mark+" "+string(m.kind))
		}
	}
	p.line("\nCounts are records; dup means output more than once. `offsetlab run SCENARIO` gives the causes.")
	if keys != nil {
		p.line("A stored offset was at some time: %s.", strings.Join(keys, ", "))
	}
}

// failures says why the command does not succeed, if it does not. Runs with
// the same reasons share an entry.
func (p *page) failures(reports []*sim.Report) {
	var reasons []string
	runs := map[string][]string{}
	for _, r := range reports {
		for i := range r.Results {
			result := &r.Results[i]
			if result.OK() {
				continue
			}
			var why page
			for _, note := range result.Notes {
				why.line("  note: %s", plain(note))
			}
			why.unmet(result)
			text := why.String()
			if runs[text] == nil {
				reasons = append(reasons, text)
			}
			runs[text] = append(runs[text], plain(r.Scenario)+", "+plain(result.Consumer))
		}
	}
	for _, why := range reasons {
		heading := runs[why][0]
		if more := len(runs[why]) - 1; more > 0 {
			heading += fmt.Sprintf(", and %d more", more)
		}
		p.line("\n%s", bold.Render(heading))
		p.WriteString(why)
	}
}
