package receiver_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/receiver"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// steady sends record i at 50ms + i*100ms, so each block has two records. The
// block cut at a tick misses it: the batches are 0-47, 48-97, 98-147 and so on.
const steady = `
topics: {orders: 1}
traffic: [{topic: orders, records: 200, at: 50ms, over: 20s}]`

// Settings end in a comma, so that they can be joined.
const (
	withWAL    = "spark.streaming.receiver.writeAheadLog.enable: true, "
	recovers   = withWAL + "checkpoint: recover, "
	writesOnly = withWAL + "checkpoint: write, "
)

func consumer() world.Consumer {
	c := receiver.Consumer()
	c.Name, c.Level = "receiver", spec.Config{"auto.offset.reset": "earliest"}
	return c
}

// scenario adds the entries of `config` and `faults` to topics and traffic.
func scenario(t testing.TB, work, config, faults string) *spec.Scenario {
	t.Helper()
	text := work + "\nconfig: {" + strings.TrimSuffix(config, ", ") + "}\nfaults: [" + faults + "]\n"
	s, err := spec.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

type result struct{ *sim.Result }

func run(t testing.TB, work, config, faults string) result {
	t.Helper()
	return play(t, scenario(t, work, config, faults))
}

func play(t testing.TB, s *spec.Scenario) result {
	t.Helper()
	report, err := sim.Run(t.Context(), s, []world.Consumer{consumer()}, sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return result{&report.Results[0]}
}

type harm struct{ lost, duplicated, stalled, expired, phantom int64 }

func (r result) wantHarm(t testing.TB, want harm) {
	t.Helper()
	if r.Verdict == check.Inconclusive || r.Verdict == check.NotApplicable {
		t.Errorf("%s: %v", r.Verdict, r.Notes)
	}
	same(t, "harm", want, harm{r.Lost, r.Duplicated, r.Stalled, r.Expired, r.Phantom})
}

// events returns those of a kind and, unless it is empty, a name.
func (r result) events(kind history.Kind, name string) (events []history.Event) {
	for _, e := range r.History.Events {
		if e.Kind == kind && (name == "" || e.Name == name) {
			events = append(events, e)
		}
	}
	return events
}

func same[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmp.AllowUnexported(harm{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
