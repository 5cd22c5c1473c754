package direct_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// worst plays a fault at each of several moments, all after a position has
// been stored, and names every harm that came of any.
func worst(t *testing.T, consumer, config string, faults []string) string {
	t.Helper()
	var lost, duplicated, stalled int64
	for _, fault := range faults {
		r := playSuite(t, fmt.Sprintf(`
topics: {orders: 2}
traffic: [{records: 160, at: 100ms, over: 80s}]
consumers: [%s]
config: {%s}
faults: [%s]`, consumer, config, fault))
		if !r.OK() {
			t.Errorf("%s: %v", fault, r.Notes)
		}
		lost, duplicated, stalled = lost+r.Lost, duplicated+r.Duplicated, stalled+r.Stalled
	}
	var harms []string
	for i, n := range []int64{lost, duplicated, stalled} {
		if n > 0 {
			harms = append(harms, []string{"lost", "duplicated", "stalled"}[i])
		}
	}
	return strings.Join(harms, ", ")
}

func TestWhatEachWayOfKeepingOffsetsRisks(t *testing.T) {
	at := func(fault string) (faults []string) {
		for _, moment := range []string{"before: output, nth: 4", "during: output, nth: 4, records: 3", "after: output, nth: 4", "at: 23s"} {
			faults = append(faults, "{"+fault+", "+moment+"}")
		}
		return faults
	}
	columns := [4][]string{
		at("do: kill, target: executor"),
		at("do: kill"),
		at("do: stop"),
		{"{do: fail, on: sink, at: 19s, for: 3s}"},
	}
	const (
		limited = ", spark.streaming.backpressure.enabled: true, spark.streaming.backpressure.initialRate: 1, record.cost: 0"
		lagging = ", record.cost: 2s"
		nowhere = ", checkpoint: off, auto.offset.reset: latest"
	)
	for _, test := range []struct {
		consumer, config string
		// want is for an executor crash, a driver crash, a graceful stop, and a failed job that is ignored.
		want [4]string
	}{
		{"direct-auto", "", [4]string{"duplicated", "duplicated", "", "lost"}},
		{"direct-auto", limited, [4]string{"duplicated", "lost", "lost", "lost"}},
		{"direct-auto", lagging, [4]string{"duplicated", "lost", "", "lost"}},
		{"direct-manual", "", [4]string{"duplicated", "duplicated", "duplicated", "lost"}},
		{"direct-checkpoint", "", [4]string{"duplicated", "duplicated", "duplicated", "lost"}},
		{"direct-checkpoint", nowhere, [4]string{"duplicated", "lost", "lost", "lost"}},
		{"direct-atomic", "", [4]string{"", "", "", "stalled"}},
	} {
		t.Run(test.consumer+test.config, func(t *testing.T) {
			var got [4]string
			for i, faults := range columns {
				got[i] = worst(t, test.consumer, "on.failure: continue"+test.config, faults)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
