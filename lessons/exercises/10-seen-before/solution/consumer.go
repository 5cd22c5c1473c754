// Package consumer makes its output idempotent.
//
// The check, the id and the order share one transaction, as with a unique key. That holds
// through a crash, a lost answer and a zombie, none of which a map in memory sees.
package consumer

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(
		kgo.DisableAutoCommit(),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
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
