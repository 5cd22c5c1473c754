package timeline_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/report/internal/timeline"
)

func TestFewerStepsTellTheSameStory(t *testing.T) {
	s, err := scenarios.Load("driver-kill")
	if err != nil {
		t.Fatal(err)
	}
	report, err := sim.Run(t.Context(), s, scenarios.Consumers(), sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// landmarks gives the totals at each fault, exit and end, and the records output before them.
	landmarks := func(steps []timeline.Step) (all []any) {
		var totals timeline.Totals
		var output history.Set
		for _, step := range steps {
			if step.Totals != nil {
				totals = *step.Totals
			}
			switch step.Kind {
			case history.Output:
				for _, r := range step.Records {
					output.Add(history.Span{From: history.NewID(int(r[0]), r[1]), Until: history.NewID(int(r[0]), r[2])})
				}
			case history.Fault, history.Exit, history.End:
				all = append(all, step.Text, totals, output.Len())
			}
		}
		return all
	}
	for _, r := range report.Results {
		exact, brief := timeline.New(r.History, &r.Outcome, 1e6), timeline.New(r.History, &r.Outcome, 100)
		if len(brief.Steps) > 100 {
			t.Errorf("%s: %d steps", r.Consumer, len(brief.Steps))
		}
		if diff := cmp.Diff(landmarks(exact.Steps), landmarks(brief.Steps)); diff != "" {
			t.Errorf("%s (-exact +brief):\n%s", r.Consumer, diff)
		}
	}
}

// The history has 50 partitions, 2,000 crashes, and in its last partition every other record lost.
func TestARaggedHistoryGivesASmallTimelineWithTrueCounts(t *testing.T) {
	const partitions, records = 50, 40_000
	h := &history.History{Places: []history.Place{{Name: history.Kafka}}}
	add := func(e history.Event) {
		e.At = time.Duration(len(h.Events)) * time.Millisecond
		h.Add(e)
	}
	for i := range partitions {
		p := history.Partition{Topic: "orders", Index: int32(i)}
		ids := []history.Span{{From: history.NewID(i, 0), Until: history.NewID(i, records)}}
		h.Streams = append(h.Streams, p)
		add(history.Event{Kind: history.Produce, IDs: ids, Ranges: []history.Range{{Partition: p, Until: records}}})
		if i < partitions-1 {
			add(history.Event{Kind: history.Output, IDs: ids})
		}
		add(history.Event{Kind: history.Commit, Name: history.Kafka, Positions: []history.Position{{Partition: p, Offset: records}}})
	}
	for id := history.NewID(partitions-1, 0); id.Seq() < records; id += 2 {
		add(history.Event{Kind: history.Output, IDs: []history.Span{{From: id, Until: id + 1}}})
		if id%20 == 0 {
			add(history.Event{Kind: history.Exit, Actor: "instance-1", Name: history.Killed})
			add(history.Event{Kind: history.Start, Actor: "instance-1"})
		}
	}
	add(history.Event{Kind: history.End, Name: history.Drained})

	outcome := check.Judge(h)
	got := timeline.New(h, &outcome, 300)
	if text, err := json.Marshal(got); err != nil || len(text) > 200_000 {
		t.Errorf("%d bytes, error %v", len(text), err)
	}
	worst, lost := got.Partitions[len(got.Partitions)-1], int64(0)
	for _, s := range worst.Stretches {
		lost += s.Mix[check.FateLost]
	}
	if worst.Name != "orders/49" || lost != records/2 || got.PartitionCount != partitions {
		t.Errorf("%s has %d lost, among %d partitions", worst.Name, lost, got.PartitionCount)
	}
}
