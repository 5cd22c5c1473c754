package stage

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// declareStart records what the consumer was told not to read.
func (r *run) declareStart() {
	r.kafka.advance()
	given := r.program.StartOffsets
	exempt := slices.Clone(given)
	if r.program.Reset == history.FromLatest {
		for _, e := range r.history.Events {
			if e.Kind != history.Produce {
				continue
			}
			sent := e.Ranges[0]
			if !slices.ContainsFunc(given, func(p history.Position) bool { return p.Partition == sent.Partition }) {
				exempt = append(exempt, history.Position{Partition: sent.Partition, Offset: sent.Until})
			}
		}
		r.unplaced = map[history.Partition]int64{}
		for _, p := range r.history.Streams {
			r.unplaced[p] = 0
		}
		for _, p := range exempt {
			r.unplaced[p.Partition] = p.Offset
		}
	}
	if len(exempt) > 0 {
		r.record(history.Event{Kind: history.Exempt, Positions: exempt})
	}
	if len(given) > 0 {
		r.record(history.Event{Kind: history.Observe, Name: history.StartOffsets, Positions: given})
	}
}

// exemptStartUp follows a Resume. A first start lasts until the consumer has
// looked up the log's end, unless a fault or an exit comes before that.
func (r *run) exemptStartUp(resume history.Event) {
	var exempt []history.Position
	for _, p := range resume.Positions {
		if below, first := r.unplaced[p.Partition]; first && resume.Name == history.FromLatest && p.Offset > below {
			exempt = append(exempt, p)
		}
		delete(r.unplaced, p.Partition)
	}
	if exempt != nil {
		r.record(history.Event{Kind: history.Exempt, Positions: exempt})
	}
}
