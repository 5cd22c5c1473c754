package direct_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// These are stories from Spark's DirectKafkaStreamSuite and CheckpointSuite.

func playSuite(t *testing.T, yaml string) sim.Result {
	t.Helper()
	s, err := spec.Parse("suite.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	report, err := sim.Run(t.Context(), s, scenarios.Consumers(), sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report.Results[0]
}

func TestGivenOffsetIsHonouredAmongThreeTopics(t *testing.T) {
	r := playSuite(t, `
topics: {a: 1, b: 1, c: 1}
traffic: [{topic: a, records: 16}, {topic: b, records: 16}, {topic: c, records: 16}]
config: {start.offsets: {c: {0: 2}}}
consumers: [direct-manual]`)
	var output int64
	for _, e := range r.History.Events {
		if e.Kind == history.Output {
			output += history.Set(e.IDs).Len()
		}
	}
	if output != 46 || r.Owed != 46 || r.Verdict != "clean" {
		t.Errorf("output %d of %d owed, %s; want 46, clean", output, r.Owed, r.Verdict)
	}
}

// The sum is keyed by batch time, as a stream's state is, so a batch that is
// run again replaces its own share.
func TestRunningSumSurvivesRecovery(t *testing.T) {
	r := playSuite(t, `
topics: {numbers: 1}
traffic: [{records: 10}, {records: 10, at: 12s}]
consumers: [direct-checkpoint]
faults: [{do: kill, at: 7s}]`)
	var sums []int64
	shares := map[int64]int64{}
	for _, e := range r.History.Events {
		switch e.Kind {
		case history.Plan: // the record at offset n holds n+1
			from, until := e.Ranges[0].From, e.Ranges[0].Until
			shares[int64(e.Since)] = (until*(until+1) - from*(from+1)) / 2
		case history.Exit, history.End:
			var sum int64
			for _, share := range shares {
				sum += share
			}
			sums = append(sums, sum)
		}
	}
	if diff := cmp.Diff([]int64{55, 210}, sums); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if r.Duplicated != 10 || r.Lost != 0 {
		t.Errorf("the last batch should repeat; got %+v", r.Counts)
	}
}

func TestBackpressureShrinksBatchesToWhatKeepsUp(t *testing.T) {
	r := playSuite(t, `
topics: {orders: 1}
traffic: [{records: 20000}]
config:
  batch.interval: 1s
  record.cost: 2ms
  spark.streaming.backpressure.enabled: true
  spark.streaming.backpressure.initialRate: 1000
consumers: [direct-manual]`)
	var sizes []int64
	for _, e := range r.History.Events {
		if e.Kind == history.Plan {
			sizes = append(sizes, e.Ranges[0].Len())
		}
	}
	if late := sizes[len(sizes)-2]; sizes[0] != 1000 || late < 480 || late > 500 || r.Verdict != "clean" {
		t.Errorf("%s, batch sizes %v; want 1000 at first and about 500 at last", r.Verdict, sizes)
	}
}
