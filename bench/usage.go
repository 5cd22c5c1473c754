package bench

import (
	"bytes"
	"os"
	"runtime"
	"runtime/metrics"
	"time"

	"github.com/offsetlab/offsetlab/internal/cputime"
)

// usage is what the whole process has used, embedded brokers included.
type usage struct {
	cpu            time.Duration
	objects, bytes float64
}

func readUsage() usage {
	return usage{cputime.Used(), readMetric("/gc/heap/allocs:objects"), readMetric("/gc/heap/allocs:bytes")}
}

func (u usage) since(before usage) usage {
	return usage{u.cpu - before.cpu, u.objects - before.objects, u.bytes - before.bytes}
}

func readMetric(name string) float64 {
	samples := []metrics.Sample{{Name: name}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64())
}

// warmMemory fills and frees as much heap and page cache as a backlog's blocks
// and their WAL take. Go gives free heap back to the system, and a virtual
// machine gives free pages back to its host, and both are slow to get again. A
// run's time would otherwise depend on which subject came before it.
func warmMemory(dir string, backlog int64) {
	const most = 1 << 30
	filler := bytes.Repeat([]byte{'.'}, int(min(backlog+backlog/4, most)))
	if f, err := os.CreateTemp(dir, "offsetlab-"); err == nil { // trouble that matters recurs in the run
		_, _ = f.Write(filler)
		_, _ = f.Close(), os.Remove(f.Name())
	}
}

// watchHeap collects garbage over and over until stop, and keeps in peak the
// most by which the live heap has grown. An embedded log is there before.
func watchHeap(peak *float64) (stop func()) {
	liveHeap := func() float64 {
		runtime.GC()
		return readMetric("/gc/heap/live:bytes")
	}
	runtime.GC() // pools are emptied by the second collection
	before, stopped := liveHeap(), make(chan struct{})
	go func() {
		for {
			select {
			case stopped <- struct{}{}:
				return
			case <-time.After(5 * time.Millisecond):
				*peak = max(*peak, liveHeap()-before)
			}
		}
	}()
	return func() { <-stopped }
}
