// Package consumer reads ahead of a slow sink, as a receiver does: one goroutine polls and
// fills a queue, and another empties it.
//
// It drains the queue when it stops, and it retries a failed write. Yet a crash loses orders,
// and the slower the sink, the more.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed.
package consumer

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(kgo.DisableAutoCommit())...)
	if err != nil {
		return err
	}
	defer client.Close()

	queue := make(chan []*kgo.Record, 100)
	var writer sync.WaitGroup
	defer writer.Wait()
	defer close(queue)
	writer.Go(func() {
		for records := range queue {
			for _, r := range records {
				write(context.WithoutCancel(ctx), env, r)
			}
		}
	})

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		records := fetches.Records()
		queue <- records
		if err := client.CommitRecords(ctx, records...); err != nil {
			return err
		}
	}
}

// write tries until the sink has the order, or the process is dead.
func write(ctx context.Context, env *simtest.Env, r *kgo.Record) {
	for {
		if err := env.Output(ctx, r.Value); err == nil || errors.Is(err, simtest.ErrKilled) {
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
}
