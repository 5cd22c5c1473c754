package check_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

func TestAFollowerTellsHowThingsStand(t *testing.T) {
	orders := history.Partition{Topic: "orders"}
	ranges := []history.Range{{Partition: orders, Until: 10}}
	commit := func(offset int64) history.Event {
		return history.Event{Kind: history.Commit, Name: history.Kafka, Positions: []history.Position{{Partition: orders, Offset: offset}}}
	}
	story := []struct {
		event history.Event
		want  check.Standing
	}{
		{history.Event{Kind: history.Produce, IDs: []history.Span{{Until: 10}}, Ranges: ranges},
			check.Standing{Read: -1, Output: -1, Stored: []int64{-1}}},
		{history.Event{Kind: history.Fetch, Actor: "instance-1", Ranges: ranges},
			check.Standing{Read: 10, Output: -1, Stored: []int64{-1}, InMemory: 10}},
		{history.Event{Kind: history.Output, Actor: "instance-1", IDs: []history.Span{{From: 2, Until: 5}}},
			check.Standing{Read: 10, Output: 5, Stored: []int64{-1}, InMemory: 7, InSink: 3, Uncommitted: 3}},
		{commit(4),
			check.Standing{Read: 10, Output: 5, Stored: []int64{4}, Next: 4, InMemory: 7, InSink: 3, Exposed: 2, Uncommitted: 1}},
		{history.Event{Kind: history.Retain, IDs: []history.Span{{From: 1, Until: 3}}},
			check.Standing{Read: 10, Output: 5, Stored: []int64{4}, Next: 4, InMemory: 7, InWAL: 1, InSink: 3, Exposed: 1, Uncommitted: 1}},
		{history.Event{Kind: history.Exit, Actor: "instance-2"},
			check.Standing{Read: 10, Output: 5, Stored: []int64{4}, Next: 4, InMemory: 7, InWAL: 1, InSink: 3, Exposed: 1, Uncommitted: 1}},
		{history.Event{Kind: history.Exit, Actor: "instance-1"},
			check.Standing{Read: -1, Output: 5, Stored: []int64{4}, Next: 4, InWAL: 1, InSink: 3, Exposed: 1, Uncommitted: 1}},
	}
	h := &history.History{Streams: []history.Partition{orders}, Places: []history.Place{{Name: history.Kafka}}}
	for _, step := range story {
		h.Add(step.event)
	}
	f := check.Follow(check.NewLog(h))
	for i, step := range story {
		f.Step()
		if diff := cmp.Diff(step.want, f.Standing(0)); diff != "" {
			t.Errorf("after event %d (-want +got):\n%s", i, diff)
		}
	}
}

func TestWhatIsExposedAtTheEndIsWhatIsLost(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		scenario, err := entry.Load()
		if err != nil {
			t.Fatal(err)
		}
		report, err := sim.Run(t.Context(), scenario, scenarios.Offered(), sim.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range report.Results {
			f := check.Follow(check.NewLog(result.History))
			for range result.History.Events {
				f.Step()
			}
			var exposed int64
			for stream := range result.History.Streams {
				exposed += f.Standing(stream).Exposed
			}
			if exposed != result.Lost {
				t.Errorf("%s, %s: %d exposed, %d lost", entry.Name, result.Consumer, exposed, result.Lost)
			}
		}
	}
}
