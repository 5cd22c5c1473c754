package check

import (
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/history"
)

// Judge counts what became of every record, audits the stored positions and
// explains any harm. Its cost grows with the events, not with the records.
func Judge(h *history.History) Outcome {
	log := NewLog(h)
	if log.flaw != none {
		note := fmt.Sprintf("the history cannot be judged: the ids and offsets that event %d produces do not fit its partition", log.flaw)
		return Outcome{Verdict: Inconclusive, Findings: []Finding{}, Notes: []string{note}}
	}
	r := replayed(log)
	f := r.fates()
	r.auditEnd(f)
	o := Outcome{
		Counts: Counts{
			Produced:   r.produced.flat().Len(),
			Owed:       f.owed.Len(),
			Lost:       f.lost.Len(),
			Stalled:    f.stalled.Len(),
			Expired:    f.expired.Len(),
			Skipped:    f.skipped.Len(),
			Duplicated: f.duplicated.Len(),
			Phantom:    f.aborted.Len() + f.invented.Len(),
			Reordered:  r.reordered.flat().Len(),
		},
		Findings: r.findings,
		Cost:     r.cost,
	}
	if o.Lost+o.Stalled+o.Expired+o.Duplicated+o.Phantom > 0 {
		o.Causes = explain(r, f)
	}
	doubts := r.doubts()
	o.Notes = slices.Concat(doubts, r.remarks(f), h.Notes)
	switch {
	case o.Lost > 0:
		o.Verdict = Loses
	case len(f.invented) > 0, len(f.aborted) > 0 && !h.ReadUncommitted:
		o.Verdict = Phantoms
	case len(doubts) > 0:
		o.Verdict = Inconclusive
	case o.Stalled > 0:
		o.Verdict = Stalls
	case o.Expired > 0:
		o.Verdict = Expires
	case o.Duplicated > 0:
		o.Verdict = Duplicates
	case noFaultApplies(h.Faults):
		o.Verdict = NotApplicable
	default:
		o.Verdict = Clean
	}
	return o
}

// ending is the Name of the End event, if there is one.
func (r *replay) ending() string {
	if r.end == none {
		return ""
	}
	return r.h.Events[r.end].Name
}

// doubts are the reasons why the run cannot vouch for the consumer.
func (r *replay) doubts() (notes []string) {
	for _, fault := range r.h.Faults {
		if fault.State == history.Missed {
			notes = append(notes, faultNote(fault, "never fired"))
		}
	}
	if r.end == none {
		notes = append(notes, "the history stops before the end of the run")
	} else if r.ending() == history.Capped {
		notes = append(notes, "the run reached its time limit at "+clock(r.h.Events[r.end].At)+" while the consumer was still advancing")
	}
	return append(notes, r.h.Doubts...)
}

func (r *replay) remarks(f *fates) (notes []string) {
	for _, fault := range r.h.Faults {
		if fault.State == history.NotApplicable {
			notes = append(notes, faultNote(fault, "does not apply"))
		}
	}
	if r.h.ReadUncommitted && len(f.aborted) > 0 {
		notes = append(notes, fmt.Sprintf("the sink holds %s, which read_uncommitted asks for and the verdict ignores",
			words.Count(f.aborted.Len(), "aborted record")))
	}
	if len(f.owed)+len(f.aborted) == 0 && len(r.produced.flat()) > 0 {
		notes = append(notes, "no record was owed, so none could be lost: all were aborted, compacted away, or before where the consumer was told to start")
	}
	if r.ending() == history.CrashLoop && len(f.stalled) == 0 {
		notes = append(notes, "the consumer ended in a crash loop, so records that came later would stall")
	}
	if r.untimed {
		notes = append(notes, "the sink was only read at the end, so order is not checked, "+
			"and a position counts as ahead only of records that never arrived")
	}
	return notes
}

func faultNote(fault history.FaultStatus, fate string) string {
	note := `the fault "` + fault.Fault + `" ` + fate
	if fault.Why != "" {
		note += ": " + fault.Why
	}
	return note
}

func noFaultApplies(faults []history.FaultStatus) bool {
	for _, fault := range faults {
		if fault.State != history.NotApplicable {
			return false
		}
	}
	return len(faults) > 0
}
