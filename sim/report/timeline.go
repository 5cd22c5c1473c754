package report

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/report/internal/timeline"
)

// A timeline's rows fit 80 columns.
const (
	labelWidth    = 14
	plotWidth     = 65
	timelineSteps = 2000
)

var fateMarks = map[check.Fate]byte{
	check.FateLost: 'L', check.FatePhantom: 'P', check.FateStalled: 'S', check.FateExpired: 'E',
	check.FateDuplicated: 'D', check.FateSkipped: 'K', check.FateDelivered: '.', check.FateNotOwed: '_',
}

var markStyles = map[byte]lipgloss.Style{'X': bad, '^': bad, 'L': bad, 'P': bad, 'S': bad, 'v': wary, 'D': wary, 'E': wary, '.': good}

// Timeline draws each consumer's run in a few rows, all on one time axis.
func Timeline(w io.Writer, r *sim.Report) error {
	var p page
	p.scenario(r)
	timelines, end := make([]timeline.Timeline, len(r.Results)), 1.0
	for i := range r.Results {
		result := &r.Results[i]
		timelines[i] = timeline.New(cmp.Or(result.History, &history.History{}), &result.Outcome, timelineSteps)
		end = max(end, timelines[i].End)
	}
	a, seen := newAxis(end), map[byte]bool{}
	for i := range timelines {
		t, result := &timelines[i], &r.Results[i]
		p.line("\n%s: %s", bold.Render(plain(result.Consumer)), cell(result, ", ", nil))
		p.line("%*s%s", labelWidth, "", faint.Render(a.labels()))
		for n, lane := range t.Lanes {
			if lane.Role != timeline.Worker || slices.ContainsFunc(lane.Lives, func(l timeline.Life) bool { return l.Exit != "" && !endsWithDriver(t, l) }) {
				p.row(lane.Name, a.lane(t, n), seen)
			}
		}
		p.row("position", a.risk(t), seen)
		p.row("records", a.records(t), seen)
		if len(t.Causes) > 0 {
			p.line("  %s", plain(t.Causes[0].Text))
		}
		for _, note := range result.Notes {
			p.line("  note: %s", plain(note))
		}
		p.unmet(result)
	}
	var fates []string
	for _, fate := range timeline.Fates {
		if seen[fateMarks[fate]] {
			fates = append(fates, fmt.Sprintf("%c %s", fateMarks[fate], fate))
		}
	}
	p.line("\n= running, X killed or failed, ] stopped, | written to")
	p.line("position: ^ ahead of the output (a crash loses), v behind it (a crash rereads)")
	p.line("records, by when they were produced: %s", cmp.Or(strings.Join(fates, ", "), "none"))
	return p.flush(w)
}

// endsWithDriver reports whether a worker's life tells nothing that its driver's does not.
func endsWithDriver(t *timeline.Timeline, life timeline.Life) bool {
	return slices.ContainsFunc(t.Lanes[0].Lives, func(driver timeline.Life) bool { return driver.Until == life.Until })
}

func (p *page) row(label string, marks []byte, seen map[byte]bool) {
	var plot strings.Builder
	for _, mark := range []byte(strings.TrimRight(string(marks), " ")) {
		seen[mark] = true
		plot.WriteString(markStyles[mark].Render(string(mark)))
	}
	p.line("%s", strings.TrimRight(fmt.Sprintf("  %-*.*s %s", labelWidth-3, labelWidth-3, plain(label), &plot), " "))
}

// An axis is the milliseconds in one column: a round number.
type axis float64

func newAxis(end float64) axis {
	least := end / (plotWidth - 1)
	magnitude := math.Pow(10, math.Floor(math.Log10(least)))
	rounds := []float64{1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10}
	return axis(magnitude * rounds[slices.IndexFunc(rounds, func(n float64) bool { return n*magnitude >= least || n == 10 })])
}

func (a axis) column(at float64) int { return min(max(int(at/float64(a)), 0), plotWidth-1) }

func (a axis) labels() string {
	const every = 10
	var text string
	for column := 0; column < plotWidth; column += every {
		text += fmt.Sprintf("%-*s", every, fmt.Sprintf("%.6gs", float64(column)*float64(a)/1000))
	}
	return strings.TrimRight(text, " ")
}

func blankRow() []byte { return []byte(strings.Repeat(" ", plotWidth)) }

func (a axis) lane(t *timeline.Timeline, n int) []byte {
	marks, lane := blankRow(), t.Lanes[n]
	for _, life := range lane.Lives {
		for column := a.column(life.From); column <= a.column(life.Until); column++ {
			marks[column] = '='
		}
	}
	for _, life := range lane.Lives {
		if life.Exit == history.Stopped {
			marks[a.column(life.Until)] = ']'
		} else if life.Exit != "" {
			marks[a.column(life.Until)] = 'X'
		}
	}
	for i := range t.Steps {
		if (lane.Role == timeline.Durable || lane.Role == timeline.Place) && slices.Contains(t.Steps[i].Lanes, n) {
			marks[a.column(t.Steps[i].At)] = '|'
		}
	}
	return marks
}

// risk marks the columns in the middle of which the position is off the output.
func (a axis) risk(t *timeline.Timeline) []byte {
	marks, next := blankRow(), 0
	var totals timeline.Totals
	for column := range a.column(t.End) + 1 {
		for ; next < len(t.Steps) && t.Steps[next].At <= (float64(column)+0.5)*float64(a); next++ {
			totals = *cmp.Or(t.Steps[next].Totals, &totals)
		}
		if totals[timeline.Exposed] > 0 {
			marks[column] = '^'
		} else if totals[timeline.Uncommitted] > 0 {
			marks[column] = 'v'
		}
	}
	return marks
}

// records marks each column with the worst fate of the records produced in it.
func (a axis) records(t *timeline.Timeline) []byte {
	marks := blankRow()
	for _, fate := range slices.Backward(timeline.Fates) {
		for _, p := range t.Partitions {
			for _, s := range p.Stretches {
				for _, sent := range p.Arrivals {
					from, until := max(s.From, sent.From), min(s.Until, sent.Until)
					if s.Fate != fate || from >= until {
						continue
					}
					gap := (sent.At - sent.Since) / float64(max(sent.Until-sent.From-1, 1))
					last := a.column(sent.Since + gap*float64(until-1-sent.From))
					for column := a.column(sent.Since + gap*float64(from-sent.From)); column <= last; column++ {
						marks[column] = fateMarks[fate]
					}
				}
			}
		}
	}
	return marks
}
