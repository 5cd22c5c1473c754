// Package consumer commits after its output, and once more on the way out, so that a
// deployment repeats nothing.
//
// Kill it wherever you like, and it loses no order. A failing sink or a graceful stop is
// another matter.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed.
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
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		if err := client.CommitUncommittedOffsets(ctx); err != nil {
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
		}
		if err := client.CommitUncommittedOffsets(ctx); err != nil {
			return err
		}
	}
}
