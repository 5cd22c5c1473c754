// Package consumer commits from the goroutine that writes.
//
// The queue is in memory, so a record in it is not safe. The poller may still run ahead, as
// long as the position does not.
package consumer

import (
	"context"
	"errors"
	"log"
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
			if err := client.CommitRecords(ctx, records...); err != nil {
				log.Printf("a later commit will cover this one: %v", err)
			}
		}
	})

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		queue <- fetches.Records()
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
