package timeline

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// A Step is one event, or Events like ones between Since and At, with the
// state that the last of them left.
type Step struct {
	At     float64      `json:"at"`
	Since  float64      `json:"since,omitempty"`
	Events int          `json:"events,omitempty"`
	Kind   history.Kind `json:"kind"`
	Text   string       `json:"text"`
	Lanes  []int        `json:"lanes,omitempty"`
	// Records are those that the step names, or some of them if it is Partial.
	Records []Span `json:"records,omitempty"`
	Partial bool   `json:"partial,omitempty"`
	// Totals and Offsets are given only where they changed.
	Totals  *Totals   `json:"totals,omitempty"`
	Offsets []Offsets `json:"offsets,omitempty"`
}

// Totals are InMemory, InWAL, InSink, Exposed and Uncommitted of
// check.Standing, over all partitions.
type Totals [5]int64

// Indexes of Totals.
const (
	Exposed     = 3
	Uncommitted = 4
)

// Offsets are a partition, then Read, Output, the number of Next, Exposed and
// Stored of its check.Standing.
type Offsets []int64

// addSteps returns a function that finds an event's step, or -1.
func (b *builder) addSteps(causes []check.Cause, maxSteps int) (stepOf func(event int) int) {
	g := group(b.h, causes, maxSteps)
	sums, stepOfGroup := make([]sum, len(g.last)), make([]int, len(g.last))
	follower := check.Follow(b.log)
	state := state{offsets: make([]Offsets, len(b.Partitions))}
	for i := range b.h.Events {
		records, n := follower.Step(), g.of[i]
		if n < 0 {
			continue
		}
		sums[n].add(&b.h.Events[i], records)
		if g.last[n] != i {
			continue
		}
		step := b.step(&sums[n])
		if !b.commitsAtOnce(i) {
			state.update(b, follower, &step)
		}
		sums[n], stepOfGroup[n], b.Steps = sum{}, len(b.Steps), append(b.Steps, step)
	}
	return func(event int) int {
		if event >= len(g.of) || g.of[event] < 0 {
			return -1
		}
		return stepOfGroup[g.of[event]]
	}
}

func (b *builder) step(s *sum) Step {
	e := s.event()
	step := Step{At: Millis(e.At), Kind: e.Kind, Text: b.log.DescribeEvent(e), Lanes: b.lanesOf(e)}
	if s.count > 1 {
		step.Since, step.Events = Millis(s.first), s.count
	}
	step.Records, step.Partial = b.spans(s.records)
	return step
}

// commitsAtOnce reports whether an event is the output of a transaction that
// also stores a position. There is no moment between the two to show.
func (b *builder) commitsAtOnce(i int) bool {
	e := b.h.Events[i:min(i+2, len(b.h.Events))]
	return len(e) == 2 && e[0].Kind == history.Output && e[1].Kind == history.Commit && e[1].Name == history.Store &&
		e[0].At == e[1].At && e[0].Actor == e[1].Actor
}

// state is what the steps so far have told.
type state struct {
	totals  Totals
	offsets []Offsets
}

func (s *state) update(b *builder, follower *check.Follower, step *Step) {
	var totals Totals
	for stream := range b.h.Streams {
		now := follower.Standing(stream)
		for i, n := range (Totals{now.InMemory, now.InWAL, now.InSink, now.Exposed, now.Uncommitted}) {
			totals[i] += n
		}
		if p, ok := b.shown[stream]; ok {
			offsets := append(Offsets{int64(p), now.Read, now.Output, now.Next.Seq(), now.Exposed}, now.Stored...)
			if !slices.Equal(offsets, s.offsets[p]) {
				s.offsets[p], step.Offsets = offsets, append(step.Offsets, offsets)
			}
		}
	}
	if totals != s.totals {
		s.totals, step.Totals = totals, &totals
	}
}
