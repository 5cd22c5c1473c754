package bench

import (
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
