package scenarios_test

import (
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func loadEntry(t testing.TB, name string) *spec.Scenario {
	t.Helper()
	s, err := scenarios.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func runCore(t testing.TB, s *spec.Scenario, options sim.Options) []sim.Result {
	t.Helper()
	report, err := sim.Run(t.Context(), s, scenarios.Offered(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report.Results
}

func TestEveryConsumerFailsSomewhere(t *testing.T) {
	failures := map[string][]string{}
	for _, entry := range scenarios.Set(scenarios.CoreSet) {
		for _, r := range runCore(t, loadEntry(t, entry.Name), sim.Options{}) {
			if r.Verdict == check.Loses || r.Verdict == check.Duplicates {
				failures[r.Consumer] = append(failures[r.Consumer], entry.Name)
			}
		}
	}
	for _, c := range scenarios.Consumers() {
		if len(failures[c.Name]) == 0 {
			t.Errorf("%s never fails", c.Name)
		}
	}
	if diff := cmp.Diff([]string{"latest-before-commit"}, failures["direct-atomic"]); diff != "" {
		t.Errorf("where direct-atomic fails (-want +got):\n%s", diff)
	}
}

func TestUpsertCuresDuplicatesButNotLoss(t *testing.T) {
	for _, entry := range scenarios.Set(scenarios.CoreSet) {
		s := loadEntry(t, entry.Name)
		appended := runCore(t, s, sim.Options{Set: spec.Config{"sink": "append"}})
		for i, upserted := range runCore(t, s, sim.Options{Set: spec.Config{"sink": "upsert"}}) {
			want := appended[i].Counts
			want.Duplicated = 0
			if diff := cmp.Diff(want, upserted.Counts); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", entry.Name, upserted.Consumer, diff)
			}
		}
	}
}

func digests(t *testing.T, s *spec.Scenario) map[string]string {
	t.Helper()
	all := map[string]string{}
	for _, r := range runCore(t, s, sim.Options{}) {
		all[r.Consumer] = r.Digest
	}
	return all
}

func TestSameSeedSameHistory(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	s, err := spec.Parse("busy.yaml", []byte(`
seed: 7
topics: {orders: 3, refunds: 2}
traffic:
  - {topic: orders, records: 40, at: 1s, over: 20s}
  - {topic: refunds, records: 20, keys: 5, at: 2s, over: 10s}
config: {receivers: 2, wal.sync: never, auto.commit.interval.ms: 1000}
faults:
  - {do: kill, target: executor, during: output, nth: 1, records: 3}
  - {do: move-leader, topic: orders, at: 7s}
  - {do: power-loss, at: 12500ms, down: 2s}
`))
	if err != nil {
		t.Fatal(err)
	}
	want := digests(t, s)
	for _, procs := range []int{1, 2, 8} {
		runtime.GOMAXPROCS(procs)
		for run := range 200 {
			if diff := cmp.Diff(want, digests(t, s)); diff != "" {
				t.Fatalf("run %d with GOMAXPROCS %d (-first +this):\n%s", run, procs, diff)
			}
		}
	}
	s.Seed++
	if other := digests(t, s); other["receiver-wal"] == want["receiver-wal"] {
		t.Error("another seed gave the same history")
	}
}

func TestCatalogueRepeats(t *testing.T) {
	for _, entry := range scenarios.Set(scenarios.CoreSet) {
		s := loadEntry(t, entry.Name)
		if diff := cmp.Diff(digests(t, s), digests(t, s)); diff != "" {
			t.Errorf("%s (-first +second):\n%s", entry.Name, diff)
		}
	}
}
