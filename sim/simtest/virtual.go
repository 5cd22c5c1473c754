package simtest

import (
	"errors"
	"fmt"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/offsetlab/offsetlab/internal/cputime"
)

// A virtual clock is frozen if it stands still for so long, in real time.
const (
	watchdogInterval = 100 * time.Millisecond
	watchdogLimit    = 4 * time.Second
)

// sinceLastLook returns a function that says how much of a watchdogInterval
// counts. While goroutines are waiting for a processor on a busy machine, only
// the processor time that this process was given does.
func sinceLastLook() func() time.Duration {
	busy := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	used := cputime.Used()
	return func() time.Duration {
		before := used
		used = cputime.Used()
		metrics.Read(busy)
		if busy[0].Value.Uint64()+busy[1].Value.Uint64() > 1 { // this one is running
			return min(used-before, watchdogInterval)
		}
		return watchdogInterval
	}
}

var errFrozen = errors.New("the virtual clock is frozen: a goroutine is spinning, or waits for a mutex or for real I/O while " +
	"another waits for time to pass. With franz-go, run go test -tags synctests. If your own code holds a sync.Mutex " +
	"across Output or a commit, or your client is sarama or kafka-go, leave out simtest.VirtualTime")

// bubbles returns the way to run a trial on a virtual clock, under a watchdog.
func bubbles(t *testing.T) func(trial func(alive func())) error {
	return func(trial func(alive func())) error {
		var ticks atomic.Int64
		var finished atomic.Bool
		ended := make(chan error, 1)
		go func() {
			defer func() {
				// Goroutines that a killed consumer left behind make the bubble's end panic.
				if failure := recover(); failure == nil || finished.Load() && strings.Contains(fmt.Sprint(failure), "deadlock") {
					ended <- nil
				} else {
					ended <- fmt.Errorf("in virtual time: %v", failure)
				}
			}()
			synctest.Test(t, func(*testing.T) {
				trial(func() { ticks.Add(1) })
				finished.Store(true)
			})
		}()
		passed := sinceLastLook()
		for seen, still := int64(-1), time.Duration(0); still < watchdogLimit; still += passed() {
			select {
			case err := <-ended:
				return err
			case <-time.After(watchdogInterval):
			}
			if now := ticks.Load(); now != seen {
				seen, still = now, 0
			}
		}
		if finished.Load() {
			return nil
		}
		return errFrozen
	}
}
