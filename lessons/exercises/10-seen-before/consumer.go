// Package consumer knows that Kafka may deliver an order twice, and so drops any that it has
// seen. An order's value is its id.
//
// The filter passes its unit test, and in production it has never caught a duplicate.
//
// Make it exactly once: the sink ends up with one copy of every order. env.Transact gives you
// the sink's database, with Get, Set and Output.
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

	seen := map[string]bool{}
	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		records := fetches.Records()
		for _, r := range records {
			id := string(r.Value)
			if seen[id] {
				continue
			}
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
			seen[id] = true
		}
		if err := client.CommitRecords(ctx, records...); err != nil {
			return err
		}
	}
}
