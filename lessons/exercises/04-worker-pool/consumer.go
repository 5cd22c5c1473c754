// Package consumer writes eight orders at a time. Each worker marks its own order once the
// sink has it, and the client commits the marks on a timer.
//
// No order is marked before it is written. Even so, one slow or failed write is enough to lose
// it.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed. Try to keep
// the writes parallel.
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
		var workers errgroup.Group
		workers.SetLimit(8)
		for _, r := range fetches.Records() {
			workers.Go(func() error {
				if err := env.Output(ctx, r.Value); err != nil {
					return err
				}
				client.MarkCommitRecords(r)
				return nil
			})
		}
		if err := workers.Wait(); err != nil {
			return err
		}
	}
}
