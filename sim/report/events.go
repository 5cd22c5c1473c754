package report

import (
	"cmp"
	"io"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// Events lists each consumer's whole history, one event to a line.
func Events(w io.Writer, r *sim.Report) error {
	var p page
	p.scenario(r)
	for i := range r.Results {
		result := &r.Results[i]
		p.line("\n%s: %s", bold.Render(plain(result.Consumer)), cell(result, ", ", nil))
		h := cmp.Or(result.History, &history.History{})
		log, events := check.NewLog(h), slices.Clone(h.Events)
		slices.SortStableFunc(events, func(a, b history.Event) int { return cmp.Compare(happened(&a), happened(&b)) })
		for _, e := range events {
			p.line("%8.3fs  %s", happened(&e).Seconds(), plain(log.DescribeEvent(&e)))
		}
		for _, note := range result.Notes {
			p.line("  note: %s", plain(note))
		}
		p.unmet(result)
	}
	return p.flush(w)
}

// happened dates records by when the last was sent, not by when the harness let them into the log.
func happened(e *history.Event) time.Duration {
	if e.Kind == history.Produce {
		return e.Until
	}
	return e.At
}
