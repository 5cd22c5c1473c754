// Package pool is a franz-go consumer that writes on several workers. Its forms
// differ only in when they mark a record for the next commit.
package pool

import (
	"context"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

const workers, queueLength = 4, 100

// Write stores one record's value.
type Write func(ctx context.Context, value []byte) error

// A Pool is a client with workers.
type Pool struct {
	client *kgo.Client
	jobs   chan job
}

type job struct {
	record *kgo.Record
	done   func(error)
}

// A Dispatch hands one poll's records to the workers.
type Dispatch func(*Pool, []*kgo.Record) error

// Run consumes until ctx ends. It then drains the queue, and commits what is marked.
func Run(ctx context.Context, dispatch Dispatch, write Write, opts ...kgo.Opt) error {
	client, err := kgo.NewClient(append(opts, kgo.AutoCommitMarks(), kgo.AutoCommitInterval(time.Second), kgo.BlockRebalanceOnPoll())...)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()

	p := &Pool{client, make(chan job, queueLength)}
	var running sync.WaitGroup
	for range workers {
		running.Go(func() {
			for j := range p.jobs {
				j.done(insist(ctx, write, j.record.Value))
			}
		})
	}
	defer running.Wait()
	defer close(p.jobs)

	for ctx.Err() == nil {
		fetches := client.PollRecords(ctx, queueLength)
		if err := fetches.Err(); err != nil {
			return err
		}
		if err := dispatch(p, fetches.Records()); err != nil {
			return err
		}
		client.AllowRebalance()
	}
	return nil
}

// insist retries a write until ctx ends, but never interrupts one.
func insist(ctx context.Context, write Write, value []byte) error {
	for {
		if err := write(context.WithoutCancel(ctx), value); err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}
