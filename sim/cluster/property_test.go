package cluster_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const storySeconds = 12

func drawScenario(t *rapid.T) *spec.Scenario {
	partitions := rapid.IntRange(1, 3).Draw(t, "partitions")
	number := func(most int) int { return rapid.IntRange(0, most).Draw(t, "n") }
	s := orders(partitions)
	for range 1 + number(3) {
		s.Traffic = append(s.Traffic, spec.Traffic{
			Topic: "orders", Records: 1 + number(30), At: at(number(6)), Over: *at(number(6)), Keys: number(4),
			Partition:   rapid.Ptr(rapid.IntRange(0, partitions-1), true).Draw(t, "partition"),
			Size:        rapid.SampledFrom([]int{20, 100, 5000}).Draw(t, "size"),
			Transaction: rapid.SampledFrom([]spec.Transaction{"", spec.Commit, spec.Abort}).Draw(t, "transaction"),
		})
	}
	actions := []spec.Action{spec.Compact, spec.DeleteRecords, spec.AddPartitions, spec.RecreateTopic, spec.MoveLeader, spec.MoveCoordinator}
	for range number(5) {
		s.Faults = append(s.Faults, spec.Fault{
			Do: rapid.SampledFrom(actions).Draw(t, "do"), At: at(number(storySeconds)), Below: int64(number(20)), To: 1 + number(4),
		})
	}
	return s
}

// tell runs s, and advances at its faults and whenever look is called.
func tell(t testing.TB, s *spec.Scenario, opts cluster.Options, look func(l *lab, second int)) *lab {
	l := start(t, s, opts)
	for second := range storySeconds + 1 {
		for _, f := range s.Faults {
			if *f.At == *at(second) {
				l.advance(second)
				_, err := l.Inject(f)
				check(t, err)
			}
		}
		look(l, second)
	}
	l.advance(storySeconds)
	return l
}

// told returns the ids that the events say the logs hold, and the aborted ones.
func told(events []history.Event) (held map[history.Position]history.ID, aborted map[history.ID]bool) {
	held, aborted = map[history.Position]history.ID{}, map[history.ID]bool{}
	for _, e := range events {
		maps.DeleteFunc(held, func(p history.Position, id history.ID) bool {
			deleted := func(d history.Position) bool { return d.Partition == p.Partition && p.Offset < d.Offset }
			compacted := func(s history.Span) bool { return s.From <= id && id < s.Until }
			return e.Kind == history.Recreate ||
				e.Kind == history.Delete && slices.ContainsFunc(e.Positions, deleted) ||
				e.Kind == history.Compact && slices.ContainsFunc(e.IDs, compacted)
		})
		for i := int64(0); e.Kind == history.Produce && i < e.IDs[0].Len(); i++ {
			id := e.IDs[0].From + history.ID(i)
			held[history.Position{Partition: e.Ranges[0].Partition, Offset: e.Ranges[0].From + i}] = id
			aborted[id] = e.Name == history.Aborted
		}
	}
	return held, aborted
}

func (l *lab) holds(readCommitted bool) map[history.Position]history.ID {
	held := map[history.Position]history.ID{}
	for _, from := range l.list(l.client.Earliest) {
		for _, r := range read(l.tb, l.Client(group, readCommitted), from) {
			held[history.Position{Partition: from.Partition, Offset: r.Offset}], _ = history.ParseToken(r.Value)
		}
	}
	return held
}

// rapidTB lets the helpers fail a property, so that it shrinks.
type rapidTB struct {
	testing.TB
	t *rapid.T
}

func (r rapidTB) Fatal(args ...any)                 { r.t.Fatal(args...) }
func (r rapidTB) Fatalf(format string, args ...any) { r.t.Fatalf(format, args...) }
func (r rapidTB) Cleanup(f func())                  { r.t.Cleanup(f) }

func TestLogsMatchEventsHoweverOftenOneLooks(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		t, s := rapidTB{t, rt}, drawScenario(rt)
		seldom := tell(t, s, cluster.Options{}, func(*lab, int) {})
		often := tell(t, s, cluster.Options{Spread: true}, (*lab).advance)
		want, aborted := told(seldom.events)
		alsoTold, _ := told(often.events)
		equal(t, "events", alsoTold, want)
		equal(t, "earliest", often.list(often.client.Earliest), seldom.list(seldom.client.Earliest))
		equal(t, "logs, looking seldom", seldom.holds(false), want)
		equal(t, "logs, looking often", often.holds(false), want)
		maps.DeleteFunc(want, func(_ history.Position, id history.ID) bool { return aborted[id] })
		equal(t, "committed records", often.holds(true), want)
	})
}

// An outside connection turns off a Client's shortcuts, so that it asks the
// brokers every time.
func TestShortcutsAreInvisible(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		t, s := rapidTB{t, rt}, drawScenario(rt)
		readCommitted := rapid.Bool().Draw(rt, "read committed")
		reads := rapid.SliceOfN(rapid.Bool(), 7, 7).Draw(rt, "when to read")
		observe := func(visit bool) (ends []history.Position, fetched []world.Fetched) {
			var cl *cluster.Client
			next := map[history.Partition]int64{}
			tell(t, s, cluster.Options{}, func(l *lab, second int) {
				if cl == nil {
					cl = l.Client(group, readCommitted)
				}
				if visit {
					_, err := l.Dial(t.Context(), "tcp", l.Addrs()[0])
					check(t, err)
				}
				l.advance(second)
				for _, end := range l.list(cl.Latest) {
					if ends = append(ends, end); !reads[len(ends)%len(reads)] {
						continue
					}
					from := []history.Position{{Partition: end.Partition, Offset: next[end.Partition]}}
					readable := cl.Readable(from)
					got, err := cl.Fetch(from, 3)
					check(t, err)
					equal(t, "Readable", readable, len(got) > 0)
					for _, f := range got {
						if next[f.Partition] = f.Next; f.Err != nil {
							next[f.Partition] = end.Offset
						}
					}
					fetched = append(fetched, got...)
				}
			})
			return ends, fetched
		}
		ends, fetched := observe(false)
		wantEnds, wantFetched := observe(true)
		equal(t, "ends", ends, wantEnds)
		equal(t, "next offsets", nextOffsets(fetched), nextOffsets(wantFetched))
	})
}

// nextOffsets keeps of each fetch what is quick to compare.
func nextOffsets(fetched []world.Fetched) (each [][]int64) {
	for _, f := range fetched {
		each = append(each, append(offsetsOf(f.Records), int64(f.Index), f.Next))
	}
	return each
}

func TestNextArrivalIsWhenThePartitionGrows(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		t, s := rapidTB{t, rt}, drawScenario(rt)
		l := start(t, s, cluster.Options{})
		watched := []history.Partition{partition(0)}
		grewBy := func(now time.Duration) bool {
			before := l.list(l.client.Latest)[0]
			check(t, l.Advance(now))
			return l.list(l.client.Latest)[0] != before
		}
		for next, ok := l.NextArrival(watched); ok; next, ok = l.NextArrival(watched) {
			equal(t, "grew just before", grewBy(next-1), false)
			equal(t, "grew on time", grewBy(next), true)
		}
		equal(t, "grew after the last", grewBy(time.Hour), false)
	})
}
