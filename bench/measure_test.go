package bench

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

const ms = time.Millisecond

func output(at time.Duration, stream int, from, until int64) history.Event {
	return history.Event{At: at, Kind: history.Output, IDs: []history.Span{{From: history.NewID(stream, from), Until: history.NewID(stream, until)}}}
}

func TestStopwatch(t *testing.T) {
	w := stopwatch{left: 10}
	for _, seen := range []struct {
		history.Event
		idle time.Duration
	}{
		{history.Event{At: 3 * ms, Kind: history.Start}, 1 * ms},
		{output(120*ms, 0, 0, 6), 96 * ms},
		{output(230*ms, 0, 6, 10), 171 * ms},
		{history.Event{At: 900 * ms, Kind: history.End}, 800 * ms},
	} {
		w.observe(&seen.Event, seen.idle)
	}
	if w.took != 57*ms || w.waited != 170*ms {
		t.Errorf("it took %v and waited %v", w.took, w.waited)
	}
}

func TestLatencies(t *testing.T) {
	// Partition 0 gets records at 100 and 120 ms, and partition 1 at 110 and 130.
	traffic := spec.Traffic{Records: 4, At: new(100 * ms), Over: 40 * ms}
	h := &history.History{Streams: make([]history.Partition, 2), Events: []history.Event{output(200*ms, 0, 0, 2), output(205*ms, 1, 0, 1), output(300*ms, 1, 1, 2)}}
	got := latencies(h, traffic)
	if diff := cmp.Diff([]time.Duration{80 * ms, 95 * ms, 100 * ms, 170 * ms}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if p50, p99 := percentile(got, 50), percentile(got, 99); p50 != 95*ms || p99 != 170*ms {
		t.Errorf("p50 is %v and p99 is %v", p50, p99)
	}
}
