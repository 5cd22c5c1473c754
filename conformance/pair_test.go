package main

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/conformance/internal/spark"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func simulateText(t *testing.T, text string) ([]*pair, error) {
	t.Helper()
	s, err := spec.Parse("story.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return simulate(t.Context(), s, nil)
}

// The second batch, records 10 to 19, is output twice.
const story = `
topics: {orders: 1}
traffic: [{topic: orders, records: 30}]
config: {spark.streaming.kafka.maxRatePerPartition: 2}
consumers: [direct-store]
faults: [{do: kill, after: output, nth: 2}]
expect: {direct-store: {lost: 0}}
`

func TestOnlyTheSameOutputAgrees(t *testing.T) {
	repeat := func(from, until history.ID) func(*pair, *history.History) {
		return func(_ *pair, h *history.History) {
			extra := history.Event{Kind: history.Output, IDs: []history.Span{{From: from, Until: until}}}
			h.Events = slices.Insert(h.Events, len(h.Events)-1, extra)
		}
	}
	for name, test := range map[string]struct {
		change func(*pair, *history.History)
		want   string
	}{
		"the same":         {func(*pair, *history.History) {}, "1 of 1 agree"},
		"one more repeat":  {repeat(0, 1), "the counts differ"},
		"a third copy":     {repeat(12, 13), "record 12 of orders/0 was output 3 times by Spark and 2 by the simulator"},
		"another verdict":  {repeat(99, 100), "the verdicts differ"},
		"a missed fault":   {func(_ *pair, h *history.History) { h.Faults[0].State = history.Missed }, "inconclusive"},
		"slipped timing":   {func(p *pair, _ *history.History) { p.err = spark.ErrSlipped }, "NOT MEASURED"},
		"a changed result": {func(p *pair, _ *history.History) { p.scenario.Expect["direct-store"].Counts["lost"] = spec.Bound{N: 1} }, "expectation"},
	} {
		t.Run(name, func(t *testing.T) {
			pairs, err := simulateText(t, story)
			if err != nil {
				t.Fatal(err)
			}
			p := pairs[0]
			h := *p.simulated.History
			h.Events, h.Faults = slices.Clone(h.Events), slices.Clone(h.Faults)
			test.change(p, &h)
			p.measured = sim.Judge(p.simulated.Consumer, p.scenario, &h)

			var out strings.Builder
			err = report(&out, pairs, "4")
			if errors.Is(err, errDisagreed) == (name == "the same") || !strings.Contains(out.String(), test.want) {
				t.Errorf("got %v, and want %q in:\n%s", err, test.want, &out)
			}
		})
	}
}

func TestWhatSparkCannotFollowIsRefused(t *testing.T) {
	for _, test := range []struct{ old, new, want string }{
		{"do: kill", "do: power-loss", "no such fault"},
		{"do: kill", "do: kill, target: executor", "local mode"},
		{"do: kill", "do: kill, down: 1s", "session"},
		{"after: output", "after: fetch", "inside Spark"},
		{"records: 30", "records: 30, keys: 3", "keyed"},
		{"config: {", "config: {spark.streaming.backpressure.enabled: true, ", "backpressure"},
		{"config: {", "config: {enable.auto.commit: true, auto.commit.interval.ms: 6000, ", "wall clock"},
	} {
		_, err := simulateText(t, strings.Replace(story, test.old, test.new, 1))
		if !errors.Is(err, spark.ErrUnsupported) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %q: got %v, want a refusal that mentions %q", test.new, err, test.want)
		}
	}
}
