// Package consumer stops at any error, so that it never commits past a failed order.
//
// One order is malformed, and the sink will always refuse it with simtest.ErrPoison. Since it
// arrived, the process has done nothing but restart.
//
// Get every good order to the sink at least once. env.Skip stands for a dead-letter queue, and
// only the malformed order may go there.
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
		for _, r := range records {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
		}
		if err := client.CommitRecords(ctx, records...); err != nil {
			return err
		}
	}
}
