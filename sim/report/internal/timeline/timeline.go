// Package timeline reduces a history to what a picture of it needs. The result
// is of bounded size however many records, events and partitions there are.
//
// Times are in milliseconds. A record is named by its partition, as an index
// of Timeline.Partitions, and by its number in that partition, which unlike
// its offset survives transaction markers and recreated topics.
package timeline

import (
	"cmp"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// Bounds on a Timeline.
const (
	maxPartitions = 8
	maxCauses     = 40
	maxRuns       = 200 // of one partition's arrivals or stretches, or of one lane's lives
	maxSpans      = 32  // of one step or cause
	maxProcesses  = 10
)

// A Timeline is one consumer's run.
type Timeline struct {
	End    float64  `json:"end"`
	Lanes  []Lane   `json:"lanes"`
	Places []string `json:"places,omitempty"`
	Steps  []Step   `json:"steps,omitempty"`
	// Partitions are all of them, or else the most harmed few of PartitionCount.
	Partitions     []Partition `json:"partitions,omitempty"`
	PartitionCount int         `json:"partitionCount"`
	// Causes are the first few of CauseCount, the worst harm first.
	Causes     []Cause `json:"causes,omitempty"`
	CauseCount int     `json:"causeCount"`
}

// A Span is a partition, and the numbers [from, until) of records in it.
type Span [3]int64

// A Cause is a check.Cause.
type Cause struct {
	Harm      string `json:"harm"`
	Mechanism string `json:"mechanism"`
	Text      string `json:"text"`
	Records   []Span `json:"records,omitempty"`
	// Steps index Timeline.Steps.
	Steps []int `json:"steps,omitempty"`
}

// Fates lists what can become of a record, the worst first.
var Fates = []check.Fate{check.FateLost, check.FatePhantom, check.FateStalled, check.FateExpired,
	check.FateDuplicated, check.FateSkipped, check.FateDelivered, check.FateNotOwed}

func compareFates(a, b check.Fate) int { return slices.Index(Fates, a) - slices.Index(Fates, b) }

type builder struct {
	Timeline
	h   *history.History
	log *check.Log
	// streams maps the index of a partition to its stream, and shown back.
	streams []int
	shown   map[int]int
}

// New reduces a judged history to at most about maxSteps steps.
func New(h *history.History, o *check.Outcome, maxSteps int) Timeline {
	b := &builder{h: h, log: check.NewLog(h), shown: map[int]int{}}
	if n := len(h.Events); n > 0 {
		b.End = Millis(h.Events[n-1].At)
	}
	for _, place := range h.Places {
		b.Places = append(b.Places, place.Name)
	}
	causes := slices.SortedStableFunc(slices.Values(o.Causes), func(a, b check.Cause) int {
		return compareFates(check.Fate(a.Harm), check.Fate(b.Harm))
	})
	b.CauseCount, causes = len(causes), causes[:min(len(causes), maxCauses)]

	b.addPartitions()
	b.addLanes()
	stepOf := b.addSteps(causes, maxSteps)
	for _, c := range causes {
		cause := Cause{Harm: c.Harm, Mechanism: c.Mechanism, Text: c.Text}
		cause.Records, _ = b.spans(c.IDs)
		for _, event := range c.Events {
			if step := stepOf(event); step >= 0 {
				cause.Steps = append(cause.Steps, step)
			}
		}
		slices.Sort(cause.Steps)
		cause.Steps = slices.Compact(cause.Steps)
		b.Causes = append(b.Causes, cause)
	}
	return b.Timeline
}

// spans keeps the records of the partitions that are shown, and reports
// whether it had to leave any of those out.
func (b *builder) spans(ids []history.Span) (spans []Span, partial bool) {
	for _, s := range ids {
		if p, ok := b.shown[s.From.Stream()]; ok {
			if len(spans) == maxSpans {
				return spans, true
			}
			spans = append(spans, Span{int64(p), s.From.Seq(), s.From.Seq() + s.Len()})
		}
	}
	return spans, false
}

// Millis is a time as timelines have it.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// thin joins neighbours until about maxRuns are left. join adds next to last,
// or reports that the two must stay apart.
func thin[T any](all []T, join func(last *T, next T) bool) []T {
	per := cmp.Or((len(all)+maxRuns-1)/maxRuns, 1)
	var kept []T
	for i, next := range all {
		if i%per == 0 || !join(&kept[len(kept)-1], next) {
			kept = append(kept, next)
		}
	}
	return kept
}
