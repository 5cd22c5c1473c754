// Package consumer marks a batch once all its workers have succeeded.
//
// A commit covers everything below it, so a fast worker must not speak for a slow one. One
// worker for each partition is safe too, and keeps the order.
package consumer

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(kgo.AutoCommitMarks())...)
	if err != nil {
		return err
	}
	defer client.Close()

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		records := fetches.Records()
		var workers errgroup.Group
		workers.SetLimit(8)
		for _, r := range records {
			workers.Go(func() error { return env.Output(ctx, r.Value) })
		}
		if err := workers.Wait(); err != nil {
			return err
		}
		client.MarkCommitRecords(records...)
	}
}
