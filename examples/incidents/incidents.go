// Package incidents reduces public bug reports about Go consumers to a failing
// and a repaired form each. The scenarios are in testdata, and
// docs/incidents.md has the links and the results.
package incidents

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// A Write hands one record's value to the sink.
type Write func(ctx context.Context, value []byte) error

// insist repeats a write until it works or ctx ends.
func insist(ctx context.Context, write Write, value []byte) error {
	for {
		if err := write(ctx, value); err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// eachRecord polls up to so many records at a time, until ctx ends or handle fails.
func eachRecord(ctx context.Context, client *kgo.Client, atOnce int, handle func(*kgo.Record) error) error {
	for ctx.Err() == nil {
		fetches := client.PollRecords(ctx, atOnce)
		for record := range fetches.RecordsAll() {
			if err := handle(record); err != nil {
				return err
			}
		}
		client.AllowRebalance()
	}
	return nil
}

// every calls do on a timer, until ctx ends or stop is called.
func every(ctx context.Context, interval time.Duration, do func()) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(interval):
				do()
			}
		}
	}()
	return stop
}

// A guarded value has one user at a time. Unlike a wait for a sync.Mutex, a wait
// for it lets a virtual clock run.
type guarded[T any] chan T

func newGuarded[T any](value T) guarded[T] {
	g := make(guarded[T], 1)
	g <- value
	return g
}

func (g guarded[T]) use(do func(T)) {
	value := <-g
	defer func() { g <- value }()
	do(value)
}
