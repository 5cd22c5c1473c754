// Package consumer commits on the way out only what it has output.
//
// A deferred function also runs after an error, in the middle of a batch. To the client,
// uncommitted means polled, not done. Having no last commit is safe too.
package consumer

import (
	"context"
	"log"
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

	var done []*kgo.Record // output, and not yet committed
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if err := client.CommitRecords(ctx, done...); err != nil {
			log.Printf("the last commit failed: %v", err)
		}
	}()

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		for _, r := range fetches.Records() {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
			done = append(done, r)
		}
		if err := client.CommitRecords(ctx, done...); err != nil {
			return err
		}
		done = nil
	}
}
