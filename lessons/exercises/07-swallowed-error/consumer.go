// Package consumer never falls over: when the sink fails, it logs the error and carries on.
//
// Its author expects Kafka to deliver a failed order again. Its lag is zero, and orders are
// missing.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed.
package consumer

import (
	"context"
	"log"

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

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		for _, r := range fetches.Records() {
			if err := env.Output(ctx, r.Value); err != nil {
				log.Printf("not committing offset %d: %v", r.Offset, err)
				continue
			}
			if err := client.CommitRecords(ctx, r); err != nil {
				return err
			}
		}
	}
}
