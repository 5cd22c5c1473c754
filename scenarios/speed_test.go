//go:build unix

package scenarios_test

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timeCPU runs a sub-benchmark, and reports the process's CPU time for each
// call of work, the collector's included. It returns that, or 0 if the
// benchmark was filtered out. Against a base, it also reports the speed-up.
func timeCPU(b *testing.B, name string, base time.Duration, work func(*testing.B)) (each time.Duration) {
	b.Run(name, func(b *testing.B) {
		b.ReportAllocs()
		began := cpuTime()
		for b.Loop() {
			work(b)
		}
		each = (cpuTime() - began) / time.Duration(b.N)
		b.ReportMetric(each.Seconds()*1000, "cpu-ms/op")
		if base > 0 {
			b.ReportMetric(float64(base)/float64(each), "x-baseline")
		}
	})
	return each
}

// BenchmarkTrial times the reference work with one kill. A trial is what
// Explore repeats: a new cluster, the run, its history and the verdict.
func BenchmarkTrial(b *testing.B) {
	base := timeCPU(b, "baseline", 0, func(b *testing.B) {
		if distinct, err := baselineTrial(); err != nil || distinct != 300 {
			b.Fatalf("%d of 300 records, error %v", distinct, err)
		}
	})
	s := loadEntry(b, "no-fault")
	s.Faults, s.Expect = []spec.Fault{{Do: spec.Kill, At: new(23500 * time.Millisecond)}}, nil
	offered := scenarios.Consumers()
	for _, c := range offered {
		program := must(c.Build(must(config.Resolve(c.Keys, nil, config.Layer{Values: c.Level}, config.Layer{Values: c.Preset}))))
		h := must(virtual.Run(b.Context(), s, &program, world.RunOptions{}))
		timeCPU(b, c.Name+"/trial", base, func(b *testing.B) {
			if o := check.Judge(must(virtual.Run(b.Context(), s, &program, world.RunOptions{}))); o.Owed != 300 {
				b.Fatal(o)
			}
		})
		timeCPU(b, c.Name+"/requests", base, func(*testing.B) { repeatRequests(s, h) })
		timeCPU(b, c.Name+"/sim.Run", base, func(b *testing.B) {
			must(sim.Run(b.Context(), s, offered, sim.Options{Consumers: []string{c.Name}}))
		})
	}
}

// repeatRequests makes a history's produces, fetches and commits on a new
// cluster, and nothing else.
func repeatRequests(s *spec.Scenario, h *history.History) {
	kafka := must(cluster.New(s, cluster.Options{Group: "job", Ahead: true}))
	defer kafka.Close()
	client := kafka.Client("job", false)
	for _, e := range h.Events {
		switch {
		case e.Kind == history.Produce:
			must(0, kafka.Advance(e.At))
		case e.Kind == history.Commit && e.Name == history.Kafka:
			must(0, client.Commit(e.Positions))
		case e.Kind == history.Fetch:
			from, want := make([]history.Position, len(e.Ranges)), 0
			for i, r := range e.Ranges {
				from[i], want = history.Position{Partition: r.Partition, Offset: r.From}, max(want, int(r.Len()))
			}
			must(client.Fetch(from, want))
		}
	}
}

// BenchmarkRecords times whole runs with one kill as the records grow, beside
// plain kgo producing and consuming as many on kfake.
func BenchmarkRecords(b *testing.B) {
	for _, records := range []int{100_000, 1_000_000, 10_000_000} {
		base := timeCPU(b, fmt.Sprint(records, "/kgo"), 0, func(b *testing.B) { produceAndConsume(b, records) })
		s := loadEntry(b, "driver-kill")
		s.Traffic[0].Records, s.Config["record.cost"], s.Expect = records, "1us", nil
		for _, name := range []string{"receiver", "receiver-wal", "direct-manual", "direct-atomic", "structured"} {
			timeCPU(b, fmt.Sprint(records, "/", name), base, func(b *testing.B) {
				if r := runCore(b, s, sim.Options{Consumers: []string{name}})[0]; r.Owed != int64(records) || !r.OK() {
					b.Fatal(r.Outcome)
				}
			})
		}
	}
}

func produceAndConsume(b *testing.B, records int) {
	fake := kfake.MustCluster(kfake.SeedTopics(3, "orders"))
	defer fake.Close()
	client := must(kgo.NewClient(kgo.SeedBrokers(fake.ListenAddrs()...), kgo.ProducerBatchCompression(kgo.NoCompression())))
	defer client.Close()
	value := make([]byte, spec.DefaultRecordSize)
	for range records {
		client.Produce(b.Context(), &kgo.Record{Topic: "orders", Value: value}, nil)
	}
	must(0, client.Flush(b.Context()))
	client.AddConsumeTopics("orders")
	for n := 0; n < records; {
		n += client.PollFetches(b.Context()).NumRecords()
	}
}

// BenchmarkCompare is the main job, without the process and the table.
func BenchmarkCompare(b *testing.B) {
	for b.Loop() {
		for _, entry := range scenarios.Set(scenarios.CoreSet) {
			runCore(b, must(entry.Load()), sim.Options{})
		}
	}
}
