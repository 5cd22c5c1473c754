// Package consumer has an idempotent sink, and neither loses nor repeats an order.
//
// The shop has begun to produce in Kafka transactions, and it aborts one when the payment
// fails. The warehouse is shipping orders that nobody paid for.
//
// Make it exactly once: one copy of every order that was committed, and none of the others.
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
			id := string(r.Value)
			err := env.Transact(ctx, func(tx *simtest.Tx) error {
				if _, seen := tx.Get(id); !seen {
					tx.Set(id, "seen")
					tx.Output(r.Value)
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
		if err := client.CommitRecords(ctx, records...); err != nil {
			return err
		}
	}
}
