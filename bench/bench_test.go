package bench_test

import (
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/bench"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim/report"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func smallPlan(workloads ...bench.Workload) bench.Plan {
	p := bench.DefaultPlan()
	p.Workloads, p.Records, p.Rate, p.Duration, p.Repeats = workloads, 5000, 2000, time.Millisecond, 1
	p.Intervals = []time.Duration{20 * time.Millisecond}
	return p
}

func measure(t testing.TB, p bench.Plan) *bench.Result {
	t.Helper()
	dir := t.TempDir()
	result, err := bench.Run(t.Context(), p, scenarios.Consumers(), bench.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("the runs left %v behind", left)
	}
	return result
}

func written(t *testing.T, write func(io.Writer) error) string {
	t.Helper()
	var out strings.Builder
	if err := write(&out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestSweep(t *testing.T) {
	p := smallPlan(bench.Throughput)
	p.Receivers, p.Repeats, p.Sync = []int{1, 2}, 2, bench.Fsync
	p.Set = spec.Config{"sasl.jaas.config": "password=opensesame", "sink": "upsert"}
	result := measure(t, p)

	type summary struct {
		Subject   string
		Receivers int
		Judged    int
		Logs      bool
		Ratios    []string
	}
	var got []summary
	for _, row := range result.Rows {
		for unit, f := range row.Figures {
			if len(f.Samples) != 2 || f.Min < 0 || f.Median != (f.Min+f.Max)/2 {
				t.Errorf("%s has %s of %+v", row.Subject, unit, f)
			}
		}
		logged := row.Figures[bench.WALPerByte].Median
		ratios := slices.DeleteFunc(slices.Sorted(maps.Keys(row.Figures)), func(unit string) bool { return !strings.HasPrefix(unit, "x-") })
		got = append(got, summary{row.Subject, row.Receivers, len(row.Verdicts), logged > 1 && logged < 1.5, ratios})
	}
	kgo, both := []string{bench.OfKgo}, []string{bench.OfKgo, bench.OfLimit}
	want := []summary{{"receiver", 1, 2, false, kgo}, {"receiver", 2, 2, false, kgo},
		{"receiver-wal", 1, 2, true, both}, {"receiver-wal", 2, 2, true, both}, {"direct-manual", 0, 2, false, kgo},
		{bench.BareKgo, 0, 0, false, []string{}}, {bench.BareAppend, 0, 0, false, []string{}}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}

	asJSON := func(w io.Writer) error { return report.JSON(w, result) }
	for name, write := range map[string]func(io.Writer) error{"text": result.Text, "benchstat": result.Benchstat, "page": result.HTML, "JSON": asJSON} {
		out := written(t, write)
		if !strings.Contains(out, "not Spark") || !strings.Contains(out, "fsync") || strings.Contains(out, "opensesame") || strings.Contains(out, "ZgotmplZ") {
			t.Errorf("the %s is:\n%s", name, out)
		}
	}
	path := filepath.Join(t.TempDir(), "result.json")
	if err := os.WriteFile(path, []byte(written(t, asJSON)), 0o600); err != nil {
		t.Fatal(err)
	}
	if loaded, err := bench.Load(path); err != nil || !cmp.Equal(result, loaded) {
		t.Errorf("loading gave %v (-saved +loaded):\n%s", err, cmp.Diff(result, loaded))
	}
}

func TestLatencyAndRecovery(t *testing.T) {
	p := smallPlan(bench.Latency, bench.Recovery)
	p.Consumers, p.Intervals = []string{"direct-manual"}, []time.Duration{200 * time.Millisecond}
	result := measure(t, p)
	// Half the records wait at least half an interval for their tick, on any machine.
	if f := result.Rows[0].Figures; f[bench.P50].Median < 95 || f[bench.P99].Median < 190 {
		t.Errorf("the latency is %+v", f)
	}
	if f := result.Rows[1].Figures; f[bench.ToRecover].Median <= 0 || f[bench.Lost].Median != 0 {
		t.Errorf("the recovery is %+v", f)
	}
}

func TestMemoryDoesNotGrowWithTheBacklog(t *testing.T) {
	p := smallPlan(bench.Memory)
	p.Consumers, p.Records, p.Sizes, p.Partitions = []string{"direct-manual"}, 60_000, []int{2000}, []int{2}
	if f := measure(t, p).Rows[0].Figures; f[bench.PeakHeap].Max <= 0 || f[bench.PeakHeap].Max > f[bench.Input].Max/2 {
		t.Errorf("got %+v", f)
	}
}

func TestAHarmfulRunIsNotTimed(t *testing.T) {
	for name, set := range map[string]spec.Config{"loses": {"outputs": "print"}, "only 0 of 5000": {"auto.offset.reset": "latest"}} {
		p := smallPlan(bench.Throughput)
		p.Consumers, p.Set = []string{"direct-manual"}, set
		result, err := bench.Run(t.Context(), p, scenarios.Consumers(), bench.Options{})
		if result != nil || !errors.Is(err, bench.ErrNotPassed) || !strings.Contains(err.Error(), name) {
			t.Errorf("with %v: got %v", set, err)
		}
	}
}

// The file is as the first release saved it, and must never change.
func TestVersion1(t *testing.T) {
	earlier, err := bench.Load("testdata/version1.json")
	if err != nil {
		t.Fatal(err)
	}
	now, _ := bench.Load("testdata/version1.json")
	now.Plan.Sync, now.Environment.Cores = bench.Fsync, 8
	now.Rows[0].Settings[0].Value = "changed"
	before := earlier.Rows[0].Figures[bench.RecordsPerSecond]
	now.Rows[0].Figures[bench.RecordsPerSecond] = bench.Figure{Min: before.Max + 1, Median: before.Max + 2, Max: before.Max + 3}
	now.CompareWith(earlier)

	want := []bench.Difference{{What: "sync", Before: "flush", Now: "fsync"}, {What: "cores", Before: "2", Now: "8"},
		{What: "receiver: auto.commit.enable", Before: "true", Now: "changed"}}
	if diff := cmp.Diff(want, now.Comparison.Differences); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if text := written(t, now.Text); !strings.Contains(text, "3 of 4 are within the spread") {
		t.Errorf("the text is:\n%s", text)
	}
	line := "\nBenchmarkLatency/subject=direct-manual/partitions=4/size=100/interval=100ms-2 1 "
	if out := written(t, earlier.Benchstat); strings.Count(out, line) != 3 {
		t.Errorf("for benchstat:\n%s", out)
	}
}

// Each iteration is one repeat. Go's own ns/op would include set-up and ticks, so it is left out.
func BenchmarkLive(b *testing.B) {
	for _, w := range bench.Workloads() {
		for _, consumer := range bench.DefaultPlan().Consumers {
			b.Run(string(w)+"/"+consumer, func(b *testing.B) {
				p := bench.DefaultPlan()
				p.Workloads, p.Consumers, p.Repeats = []bench.Workload{w}, []string{consumer}, b.N
				b.Log(bench.Caveat)
				for unit, figure := range measure(b, p).Rows[0].Figures {
					b.ReportMetric(figure.Median, unit)
				}
				b.ReportMetric(0, "ns/op")
			})
		}
	}
}
