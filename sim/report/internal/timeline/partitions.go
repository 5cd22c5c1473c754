package timeline

import (
	"cmp"
	"slices"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// A Partition tells when its records came and what became of them.
type Partition struct {
	Name      string    `json:"name"`
	Records   int64     `json:"records"`
	Arrivals  []Arrival `json:"arrivals,omitempty"`
	Stretches []Stretch `json:"stretches,omitempty"`
}

// An Arrival is the records numbered [From, Until), sent between Since and
// At. They took the log's end from Offset to End. One with no records marks
// where the topic was recreated.
type Arrival struct {
	Since  float64 `json:"since"`
	At     float64 `json:"at"`
	From   int64   `json:"from"`
	Until  int64   `json:"until"`
	Offset int64   `json:"offset"`
	End    int64   `json:"end"`
}

// A Stretch is the records numbered [From, Until), at the offsets [Offset, End).
type Stretch struct {
	From   int64      `json:"from"`
	Until  int64      `json:"until"`
	Offset int64      `json:"offset"`
	End    int64      `json:"end"`
	Fate   check.Fate `json:"fate"`
	// Mix counts each fate in a stretch that stands for many. Fate is then the worst.
	Mix map[check.Fate]int64 `json:"mix,omitempty"`
}

func (b *builder) addPartitions() {
	stretches := make([][]Stretch, len(b.h.Streams))
	worst := slices.Repeat([]check.Fate{check.FateNotOwed}, len(b.h.Streams))
	for _, s := range check.Fates(b.h) {
		stream := s.IDs.From.Stream()
		stretches[stream] = append(stretches[stream], Stretch{From: s.IDs.From.Seq(), Until: s.IDs.Until.Seq(), Offset: s.From, End: s.Until, Fate: s.Fate})
		if compareFates(s.Fate, worst[stream]) < 0 {
			worst[stream] = s.Fate
		}
	}
	for stream := range b.h.Streams {
		b.streams = append(b.streams, stream)
	}
	byName := func(i, j int) int { return b.h.Streams[i].Compare(b.h.Streams[j]) }
	slices.SortFunc(b.streams, func(i, j int) int { return cmp.Or(compareFates(worst[i], worst[j]), byName(i, j)) })
	b.PartitionCount, b.streams = len(b.streams), b.streams[:min(len(b.streams), maxPartitions)]
	slices.SortFunc(b.streams, byName)

	for i, stream := range b.streams {
		p := Partition{Name: b.h.Streams[stream].String(), Stretches: thin(stretches[stream], joinStretches)}
		if n := len(p.Stretches); n > 0 {
			p.Records = p.Stretches[n-1].Until
		}
		b.shown[stream], b.Partitions = i, append(b.Partitions, p)
	}
	b.addArrivals()
}

func joinStretches(last *Stretch, next Stretch) bool {
	if next.Offset < last.End { // the topic was recreated
		return false
	}
	if last.Mix == nil {
		last.Mix = map[check.Fate]int64{last.Fate: last.Until - last.From}
	}
	last.Mix[next.Fate] += next.Until - next.From
	last.Until, last.End = next.Until, next.End
	if compareFates(next.Fate, last.Fate) < 0 {
		last.Fate = next.Fate
	}
	return true
}

func (b *builder) addArrivals() {
	for i := range b.h.Events {
		e := &b.h.Events[i]
		for p, stream := range b.streams {
			if sent := b.Partitions[p].Arrivals; e.Kind == history.Recreate && e.Name == b.h.Streams[stream].Topic && len(sent) > 0 {
				next := sent[len(sent)-1].Until
				b.Partitions[p].Arrivals = append(b.Partitions[p].Arrivals, Arrival{Since: Millis(e.At), At: Millis(e.At), From: next, Until: next})
			}
		}
		if e.Kind != history.Produce || len(e.IDs) != 1 || len(e.Ranges) != 1 {
			continue
		}
		if p, ok := b.shown[e.IDs[0].From.Stream()]; ok {
			b.Partitions[p].Arrivals = append(b.Partitions[p].Arrivals,
				Arrival{Millis(e.Since), Millis(max(e.Since, e.Until)), e.IDs[0].From.Seq(), e.IDs[0].Until.Seq(), e.Ranges[0].From, e.Ranges[0].Until})
		}
	}
	for i := range b.Partitions {
		b.Partitions[i].Arrivals = thin(b.Partitions[i].Arrivals, func(last *Arrival, next Arrival) bool {
			if next.Offset < last.End || next.Since-last.At > b.End/maxRuns { // a recreated topic, or a pause
				return false
			}
			last.At, last.Until, last.End = next.At, next.Until, next.End
			return true
		})
	}
}
