package sim_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const tenRecords = "topics: {orders: 1}\ntraffic: [{records: 10}]\n"

func parse(t testing.TB, yaml string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(yaml))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func runOne(t testing.TB, s *spec.Scenario, consumer string) sim.Result {
	t.Helper()
	report, err := sim.Run(t.Context(), s, scenarios.Consumers(), sim.Options{Consumers: []string{consumer}})
	if err != nil {
		t.Fatal(err)
	}
	return report.Results[0]
}

func TestHowRunsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		consumer, yaml string
		verdict        check.Verdict
		end, note      string
	}{
		"a step that never comes": {"direct-store", tenRecords + "faults: [{do: kill, after: output, nth: 2}]",
			check.Inconclusive, history.Drained, `only 1 of the step "output"`},
		"a batch too small for its fault": {"direct-store", tenRecords + "faults: [{do: kill, during: output, records: 11}]",
			check.Inconclusive, history.Drained, "had only 10 records"},
		"an outage that nothing meets": {"direct-store", tenRecords + "faults: [{do: fail, on: sink, at: 1s, for: 1s}]",
			check.Inconclusive, history.Drained, "nothing used the sink between 1s and 2s"},
		"a kill of what is down": {"direct-store", tenRecords + "faults: [{do: kill, at: 1s}, {do: kill, at: 2s}]",
			check.Inconclusive, history.Drained, "already down"},
		"a step that it lacks": {"direct-store", tenRecords + "faults: [{do: kill, after: wal}]",
			check.NotApplicable, history.Drained, "it has no wal step"},
		"a setting that is not modelled": {"direct-store", tenRecords + "config: {spark.speculation: true}",
			check.Inconclusive, history.Drained, "spark.speculation"},
		"the cap while it advances": {"direct-store", tenRecords + "config: {record.cost: 1m}\nlimit: 5m",
			check.Inconclusive, history.Capped, "time limit"},
		"a batch far longer than any timer": {"direct-store", tenRecords + "config: {record.cost: 1h}",
			check.Clean, history.Drained, ""},
		"a record on the second day": {"direct-store", "topics: {orders: 1}\ntraffic: [{records: 1, at: 25h}]\nconfig: {batch.interval: 1h}",
			check.Clean, history.Drained, ""},
		"thousands of missed ticks": {"direct-checkpoint", tenRecords + "faults: [{do: kill, at: 12s, down: 3h}, {do: kill, after: checkpoint, nth: 30}]",
			check.Clean, history.Drained, ""},
		"many failures in a row": {"direct-store", tenRecords + "faults: [{do: fail, on: sink, times: 100}]",
			check.Clean, history.Drained, ""},
		"a crash loop that repeats output": {"direct-store", "topics: {orders: 1}\ntraffic: [{records: 10, poison: 4}]",
			check.Stalls, history.CrashLoop, ""},
		"a crash loop at the start": {"direct-store", tenRecords + "config: {auto.offset.reset: none}",
			check.Stalls, history.CrashLoop, ""},
		"a kill at the very start": {"direct-store", tenRecords + "faults: [{do: kill, at: 0s, down: 0s}]",
			check.Clean, history.Drained, ""},
		"a receiver that holds the only core": {"receiver", tenRecords + `config: {spark.master: "local[1]", auto.commit.enable: false}`,
			check.Stalls, history.Stuck, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := runOne(t, parse(t, c.yaml), c.consumer)
			end := r.History.Events[len(r.History.Events)-1]
			if notes := strings.Join(r.Notes, "\n"); r.Verdict != c.verdict || end.Name != c.end || !strings.Contains(notes, c.note) {
				t.Errorf("got %s, %s, notes %q; want %s, %s, %q", r.Verdict, end.Name, notes, c.verdict, c.end, c.note)
			}
		})
	}
}

func TestADowntimeOfDaysIsWaitedOut(t *testing.T) {
	s := parse(t, smallWork+"config: {batch.interval: 1h}\nfaults: [{do: kill, at: 2s, down: 2d}]")
	if r := runOne(t, s, "direct-atomic"); r.Verdict != check.Clean {
		t.Errorf("got %s: %v", r.Verdict, r.Notes)
	}
}

// A receiver takes a millisecond to claim its partitions.
func TestRecordsThatComeDuringAFirstStartAtLatestAreNotOwed(t *testing.T) {
	const work = "topics: {orders: 2}\ntraffic: [{records: 5}, {records: 400, at: 0s, over: 100ms}]\nconfig: {auto.offset.reset: latest, receivers: 2}\n"
	if r := runOne(t, parse(t, work), "receiver"); r.Verdict != check.Clean || r.Owed != 395 {
		t.Errorf("with no fault: got %s with %d owed", r.Verdict, r.Owed)
	}
	if r := runOne(t, parse(t, work+"faults: [{do: kill, at: 500us}]"), "receiver"); r.Lost != 399 {
		t.Errorf("killed as it starts: got %d lost", r.Lost)
	}
}

func TestCleanSaysWhenItMeansLittle(t *testing.T) {
	r := runOne(t, parse(t, "topics: {orders: 1}\ntraffic: [{records: 5}]\nconfig: {start.offsets: {orders: {0: 99}}}"), "direct-manual")
	if notes := strings.Join(r.Notes, "\n"); !strings.Contains(notes, "no record was owed") || !strings.Contains(notes, "crash loop") {
		t.Errorf("got %s with the notes %q", r.Verdict, r.Notes)
	}
}

func TestFaultsCutOutputWhereTheySay(t *testing.T) {
	for fault, duplicated := range map[string]int64{
		"{do: kill, at: 5004500us}":                        4,
		"{do: kill, target: executor, at: 5006ms}":         6,
		"{do: fail, on: sink, at: 5003ms}":                 3,
		"{do: kill, during: output, records: 0}":           0,
		"{do: kill, during: output, records: 10}":          10,
		"{do: fail, on: sink, during: output, records: 2}": 2,
		"{do: lose-reply, on: sink}":                       10,
		"{do: slow, on: sink, by: 1m}":                     0,
	} {
		r := runOne(t, parse(t, tenRecords+"faults: ["+fault+"]"), "direct-store")
		if diff := cmp.Diff(check.Counts{Produced: 10, Owed: 10, Duplicated: duplicated}, r.Counts); diff != "" || !r.OK() {
			t.Errorf("%s: %v (-want +got):\n%s", fault, r.Notes, diff)
		}
	}
}

func TestEachKindOfExpectationCanFail(t *testing.T) {
	for expect, want := range map[string]string{
		`{lost: 0, produced: ">9", verdict: clean, findings: []}`: "",
		`{lost: ">0"}`:        "lost: expected >0, got 0",
		`{verdict: loses}`:    "verdict: expected loses, got clean",
		`{findings: [ahead]}`: "findings: expected ahead, got none",
	} {
		r := runOne(t, parse(t, tenRecords+"expect: {direct-store: "+expect+"}"), "direct-store")
		if !strings.Contains(r.Unmet, want) || r.OK() != (want == "") {
			t.Errorf("%s: got %q, want %q", expect, r.Unmet, want)
		}
	}
	for _, name := range spec.CountNames() {
		all := check.Counts{Produced: 1, Owed: 1, Lost: 1, Stalled: 1, Expired: 1, Skipped: 1, Duplicated: 1, Phantom: 1, Reordered: 1}
		if all.Count(name) != 1 {
			t.Errorf("a scenario can expect %s, but no count has that name", name)
		}
	}
}

func TestSettingsSayWhereTheyCameFrom(t *testing.T) {
	s := parse(t, tenRecords+`config: {sink: upsert, executors: 3, record.cost: 2ms, batch.interval: 1s}
consumers: [{name: mine, like: direct-manual, config: {executors: 4, record.cost: 3ms, batch.interval: 2s}}]`)
	options := sim.Options{Set: spec.Config{"batch.interval": "4s"},
		Job: &config.Layer{Source: "job.conf", Values: spec.Config{"record.cost": "4ms", "batch.interval": "3s"}}}
	report, err := sim.Run(t.Context(), s, scenarios.Consumers(), options)
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]string{"auto.offset.reset": "latest default", "offsets.commit": "async preset", "sink": "upsert scenario",
		"executors": "4 consumer", "record.cost": "4ms job.conf", "batch.interval": "4s --set"}
	got := map[string]string{}
	for _, setting := range report.Results[0].Settings {
		if want[setting.Name] != "" {
			got[setting.Name] = setting.Value + " " + setting.Source
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBadNamesAreBlamedInTheFile(t *testing.T) {
	for yaml, want := range map[string][]string{
		"consumers: [direct-manul]":                          {"test.yaml:3:13", `"direct-manual"`},
		"consumers: [{name: mine, like: structred}]":         {"test.yaml:3:", `"structured"`},
		"expect: {receivr: {lost: 0}}":                       {"test.yaml:3:", `"receiver"`},
		"config: {batch.intervall: 1s}":                      {"test.yaml:3:", `"batch.interval"`},
		"config: {start.offsets: {orders: {3: 1}}}":          {"test.yaml:3:", "orders/3"},
		"config: {outputs: [write, write]}":                  {"test.yaml:3:", "twice"},
		"consumers: [{name: receiver, config: {sink: any}}]": {"test.yaml:3:", "upsert"},
	} {
		_, err := sim.Run(t.Context(), parse(t, tenRecords+yaml), scenarios.Consumers(), sim.Options{})
		for _, part := range want {
			if err == nil || !strings.Contains(err.Error(), part) {
				t.Errorf("%s: got %v, want %s in it", yaml, err, part)
			}
		}
	}
}

func TestPanicInAConsumerIsAnErrorNotAVerdict(t *testing.T) {
	broken := world.Consumer{Name: "broken", Build: func(*config.Settings) (world.Program, error) {
		return world.Program{Interval: time.Second, Quiet: time.Minute, Main: func(world.World) error { panic("oops") }}, nil
	}}
	if _, err := sim.Run(t.Context(), parse(t, tenRecords), []world.Consumer{broken}, sim.Options{}); err == nil || !strings.Contains(err.Error(), "oops") {
		t.Errorf("got %v", err)
	}
}

func TestCancelledRunGivesNoReport(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if report, err := sim.Run(ctx, parse(t, tenRecords), scenarios.Consumers(), sim.Options{}); report != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", report, err)
	}
}
