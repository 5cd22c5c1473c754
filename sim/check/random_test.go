package check_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

func TestAgreesWithANaiveCount(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			agreeNaively(t, randomHistory(t))
		}
	})
}

type failer interface{ Fatalf(string, ...any) }

func agreeNaively(t failer, h *history.History) {
	got, want := check.Judge(h), judgeNaively(h)
	log := check.NewLog(h)
	story := make([]string, len(h.Events))
	for i := range h.Events {
		story[i] = log.Describe(i)
	}
	same := func(what string, want, got any) {
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Fatalf("%s (-naive +got):\n%s\n%+v, reset %q\n%s", what, diff, h.Places, h.Reset, strings.Join(story, "\n"))
		}
	}
	same("counts", want.counts, got.Counts)
	same("records reread", want.reread, got.Cost.Reread)

	findings := map[found]time.Duration{}
	for _, f := range got.Findings {
		findings[found{f.Kind, f.Place, f.Partition}] = f.At
	}
	same("findings and their times", want.findings, findings)
	same("number of findings", len(want.findings), len(got.Findings))

	fates := map[history.ID]check.Fate{}
	for _, s := range check.Fates(h) {
		for id := s.IDs.From; id < s.IDs.Until; id++ {
			fates[id] = s.Fate
			if offset := s.From + int64(id-s.IDs.From); offset != want.records[id].offset {
				t.Fatalf("%+v puts %d at offset %d, want %d", s, id, offset, want.records[id].offset)
			}
		}
	}
	same("fates", want.fates, fates)
	checkCauses(t, h, got, want)
}

// checkCauses wants every harmed record in exactly one cause of its harm.
func checkCauses(t failer, h *history.History, o check.Outcome, want *naive) {
	covered := map[string][]history.ID{}
	for _, c := range o.Causes {
		before := len(covered[c.Harm])
		want.each(c.IDs, func(id history.ID, _ *record) { covered[c.Harm] = append(covered[c.Harm], id) })
		inHistory := len(c.Events) == 0 || c.Events[0] >= 0 && c.Events[len(c.Events)-1] < len(h.Events)
		if int(c.Records) != len(covered[c.Harm])-before || !inHistory || !slices.IsSorted(c.Events) {
			t.Fatalf("the cause contradicts itself: %+v", c)
		}
		if c.Mechanism == "" || strings.Contains(c.Text, "  ") || strings.Contains(c.Text, " -1") || strings.Contains(c.Text, " ,") {
			t.Fatalf("the cause has a part missing: %+v", c)
		}
	}
	for _, harmed := range covered {
		slices.Sort(harmed)
	}
	if diff := cmp.Diff(want.harms, covered); diff != "" {
		t.Fatalf("records with a cause (-want +got):\n%s", diff)
	}
}

// A dice draws events in which the log behaves, and the consumer need not.
type dice struct {
	*rapid.T
	sent, end [2]int64
}

func pick[T any](d *dice, from ...T) T { return from[rapid.IntRange(0, len(from)-1).Draw(d.T, "")] }

func (d *dice) upTo(n int64) int64 { return rapid.Int64Range(0, n).Draw(d.T, "") }

func (d *dice) someIDs() (spans []history.Span) {
	for range d.upTo(3) {
		stream := pick(d, 0, 0, 1)
		from := d.upTo(d.sent[stream])
		spans = append(spans, ids(stream, from, from+d.upTo(d.sent[stream]-from)))
	}
	return spans
}

// sinkIDs now and then holds a record that is never produced.
func (d *dice) sinkIDs() []history.Span {
	if d.upTo(30) == 30 {
		return history.AppendID(d.someIDs(), pick(d, history.Unreadable, history.NewID(0, 9999), history.NewID(7, 0)))
	}
	return d.someIDs()
}

func (d *dice) positions(beyond int64) (positions []history.Position) {
	for _, p := range pick(d, []int{0}, []int{0, 1}, []int{1}, nil) {
		offset := pick(d, d.end[p], d.upTo(d.end[p]+beyond))
		positions = append(positions, history.Position{Partition: orders(p), Offset: offset})
	}
	return positions
}

func (d *dice) ranges() (ranges []history.Range) {
	for _, at := range d.positions(0) {
		ranges = append(ranges, history.Range{Partition: at.Partition, From: d.upTo(at.Offset), Until: at.Offset})
	}
	return ranges
}

func (d *dice) event(h *history.History, kind history.Kind, actors []string) history.Event {
	e := history.Event{At: time.Duration(len(h.Events)) * time.Second, Kind: kind, Actor: pick(d, actors...)}
	place := pick(d, h.Places...).Name
	switch p := pick(d, 0, 0, 1); kind {
	case history.Produce:
		n := 1 + d.upTo(5)
		e.Name = pick(d, "", "", "", "", history.Aborted)
		e.IDs = []history.Span{ids(p, d.sent[p], d.sent[p]+n)}
		e.Ranges = []history.Range{{Partition: orders(p), From: d.end[p], Until: d.end[p] + n}}
		d.sent[p], d.end[p] = d.sent[p]+n, d.end[p]+n
	case history.Marker:
		e.Ranges = []history.Range{{Partition: orders(p), From: d.end[p], Until: d.end[p] + 1}}
		d.end[p]++
	case history.Recreate:
		e.Name, d.end = "orders", [2]int64{}
	case history.Delete, history.Exempt, history.Commit, history.Observe:
		e.Name, e.Positions = place, d.positions(2)
	case history.Resume:
		e.Name, e.Positions = pick(d, place, place, history.FromEarliest, history.FromLatest), d.positions(2)
	case history.Assign:
		e.Positions = pick(d, nil, []history.Position{{Partition: orders(p)}})
	case history.Start:
		if strings.HasPrefix(e.Actor, "executor") {
			e.Name = history.Executor
		}
	case history.Exit:
		e.Name = pick(d, history.Killed, history.PowerLost, history.Stopped, history.Failed)
	case history.Fetch:
		e.Ranges = d.ranges()
	case history.Block:
		e.Name, e.Ranges = pick(d, history.InWAL, history.InMemory), d.ranges()
	case history.Abandon:
		e.Name = pick(d, history.JobFailed, history.NotPrinted, history.BlockMissing, history.NeverBatched, "other")
		e.Ranges = d.ranges()
	case history.Note:
		e.Name = pick(d, "checkpoint", "no-checkpoint", "task-failed")
	case history.Fault:
		e.Name = pick(d, "power-loss", "corrupt", "drop-checkpoint", "expire-offsets", "add-partitions")
	case history.Output, history.Readback:
		e.IDs = d.sinkIDs()
	case history.End:
		e.Name = pick(d, history.Drained, history.Drained, history.CrashLoop, history.Stuck, history.Capped)
	default:
		e.IDs = d.someIDs()
	}
	return e
}

func randomHistory(t *rapid.T) *history.History {
	d := &dice{T: t}
	h := &history.History{Streams: []history.Partition{orders(0), orders(1)}}
	declare(h, strings.Fields(pick(d, "kafka", "checkpoint kafka", "checkpoint? store", "kafka start.offsets! store?")))
	h.Reset, h.Upsert = pick(d, history.FromEarliest, history.FromLatest, ""), d.upTo(5) == 5
	actors := pick(d, []string{history.Driver, "executor-1"}, []string{"instance-1", "instance-2"})

	// Each history leaves out some kinds, so that the others get to meet.
	kinds := []history.Kind{history.Produce, history.Produce}
	for _, kind := range []history.Kind{
		history.Output, history.Output, history.Commit, history.Commit, history.Resume, history.Resume, history.Marker,
		history.Delete, history.Recreate, history.Compact, history.Exempt, history.Start, history.Exit, history.Assign,
		history.Fetch, history.Block, history.Rollback, history.Skip, history.Abandon, history.Observe, history.Retain,
		history.Retained, history.Note, history.Fault,
	} {
		if rapid.Bool().Draw(t, "") {
			kinds = append(kinds, kind)
		}
	}
	for range 40 - d.upTo(39) {
		h.Add(d.event(h, pick(d, kinds...), actors))
	}
	if d.upTo(4) == 4 {
		h.Add(d.event(h, history.Readback, actors))
	}
	if d.upTo(9) < 9 {
		h.Add(d.event(h, history.End, actors))
	}
	return h
}
