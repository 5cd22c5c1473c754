// Package report shows results as text, JSON or HTML. It reads results and
// nothing else.
package report

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// JSON writes any result as indented JSON.
func JSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

var (
	bold  = lipgloss.NewStyle().Bold(true)
	faint = lipgloss.NewStyle().Faint(true)
	bad   = lipgloss.NewStyle().Foreground(lipgloss.Red).Bold(true)
	wary  = lipgloss.NewStyle().Foreground(lipgloss.Yellow)
	good  = lipgloss.NewStyle().Foreground(lipgloss.Green)
)

func verdictStyle(v check.Verdict) lipgloss.Style {
	switch v {
	case check.Clean:
		return good
	case check.NotApplicable:
		return faint
	case check.Duplicates, check.Expires, check.Inconclusive:
		return wary
	default:
		return bad
	}
}

// A page collects text, whose colours flush removes unless it goes to a terminal.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

const gap = "  "

func columnWidths(rows [][]string) []int {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for column, cell := range row {
			widths[column] = max(widths[column], lipgloss.Width(cell))
		}
	}
	return widths
}

// table adds columns under a rule. Those from firstNumber to lastNumber align
// right. A cell may have several lines, and is never cut short.
func (p *page) table(headers []string, rows [][]string, firstNumber, lastNumber int) {
	all := append([][]string{headers}, rows...)
	widths := columnWidths(all)
	for i, row := range all {
		var cells []string
		for column, cell := range row {
			style := lipgloss.NewStyle().Width(widths[column])
			if column >= firstNumber && column <= lastNumber {
				style = style.Align(lipgloss.Right)
			}
			cells = append(cells, gap, style.Bold(i == 0).Render(cell))
		}
		text := lipgloss.JoinHorizontal(lipgloss.Top, cells[1:]...)
		for line := range strings.Lines(text) {
			p.line("%s", strings.TrimRight(line, " \n"))
		}
		if i == 0 {
			p.line("%s", faint.Render(strings.Repeat("-", lipgloss.Width(text))))
		}
	}
}

// Table writes one table of any result, between a heading and a note. So many
// columns after the first hold numbers.
func Table(w io.Writer, heading string, headers []string, rows [][]string, numbers int, note string) error {
	var p page
	p.line("\n%s", bold.Render(plain(heading)))
	cells := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			cells[i] = append(cells[i], plain(cell))
		}
	}
	if len(rows) > 0 {
		p.table(headers, cells, 1, numbers)
	}
	for line := range strings.Lines(note) {
		p.line("%s", faint.Render(plain(line)))
	}
	return p.flush(w)
}

func (p *page) flush(w io.Writer) error {
	_, err := lipgloss.Fprint(w, p.String())
	return err
}

// plain makes a user's text fit a line or a cell.
func plain(text string) string { return words.OneLine(strings.TrimSpace(text)) }

func indent(text, by string) string {
	return by + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n"+by)
}

func size(bytes int64) string {
	switch {
	case bytes == 0:
		return "-"
	case bytes < 10_000:
		return fmt.Sprintf("%d B", bytes)
	case bytes < 10_000_000:
		return fmt.Sprintf("%d kB", bytes/1000)
	default:
		return fmt.Sprintf("%d MB", bytes/1_000_000)
	}
}

func duration(d time.Duration) string {
	if d == 0 {
		return "-"
	}
	return spec.FormatDuration(d.Round(100 * time.Millisecond))
}
