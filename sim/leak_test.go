package sim_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/spec"
)

var leakRuns = flag.Int("leak-runs", 400, "how many runs TestRunsLeaveNothingBehind makes")

// held counts goroutines and, where the system lists them, files and sockets.
func held() (goroutines, files int) {
	open, _ := os.ReadDir("/dev/fd")
	return runtime.NumGoroutine(), len(open)
}

func TestRunsLeaveNothingBehind(t *testing.T) {
	faults := []string{
		"{do: kill, at: 7s}", "{do: kill, target: executor, during: output}", "{do: stop, at: 7s}", "{do: power-loss, at: 7s}",
		"{do: fail, on: sink, for: 20s}", "{do: broker-down, at: 4s}", "{do: cut-network, at: 4s}", "{do: move-leader, at: 4s}",
		"{do: delete-records, at: 7s, below: 5}", "{do: recreate-topic, at: 7s}", "{do: add-partitions, at: 4s, to: 3}",
	}
	consumers := scenarios.Consumers()
	run := func(i int) {
		s, err := spec.Parse("leak.yaml", fmt.Appendf(nil, "%sseed: %d\nfaults: [%s]", smallWork, i, faults[i%len(faults)]))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		if i%7 == 6 { // interrupted at no particular point
			go cancel()
		}
		_, err = sim.Run(ctx, s, consumers, sim.Options{Consumers: []string{consumers[i%len(consumers)].Name}})
		if err != nil && !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	run(0)
	goroutines, files := held()
	for i := range *leakRuns {
		run(i)
	}
	// A cluster's goroutines end shortly after it closes, and nothing can wait for them.
	for patience := time.Now().Add(time.Minute); runtime.NumGoroutine() > goroutines && time.Now().Before(patience); {
		time.Sleep(time.Millisecond)
	}
	if g, f := held(); g > goroutines || f > files {
		t.Errorf("%d goroutines and %d files became %d and %d", goroutines, files, g, f)
	}
}
