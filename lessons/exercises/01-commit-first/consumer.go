// Package consumer copies orders from Kafka to a sink. env.Output stands for the write to your
// database.
//
// It works on every laptop. In production, a few orders go missing whenever the process is
// killed.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed.
package consumer

import (
	"context"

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
		records := fetches.Records()
		if err := client.CommitRecords(ctx, records...); err != nil {
			return err
		}
		for _, r := range records {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
		}
	}
}
