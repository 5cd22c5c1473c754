// Package consumer leaves its commits to the client's timer.
//
// Someone tuned it to repeat fewer orders after a crash. It does repeat fewer, and now it
// loses some.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed.
package consumer

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(
		kgo.AutoCommitInterval(time.Second),
		kgo.GreedyAutoCommit(),
	)...)
	if err != nil {
		return err
	}
	defer client.Close()

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		for _, r := range fetches.Records() {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
		}
	}
}
