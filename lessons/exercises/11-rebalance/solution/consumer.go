// Package consumer drops only the orders of the partitions that were revoked.
//
// A cooperative rebalance takes some partitions and leaves the rest. Nobody reads those again,
// and their next commit covers whatever was dropped.
package consumer

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	var (
		mu    sync.Mutex // the client calls revoked from a goroutine of its own
		batch []*kgo.Record
	)
	revoked := func(_ context.Context, _ *kgo.Client, gone map[string][]int32) {
		mu.Lock()
		defer mu.Unlock()
		batch = slices.DeleteFunc(batch, func(r *kgo.Record) bool {
			return slices.Contains(gone[r.Topic], r.Partition)
		})
	}
	client, err := kgo.NewClient(env.KgoOptions(
		kgo.DisableAutoCommit(),
		kgo.BlockRebalanceOnPoll(), // from each poll until AllowRebalance
		kgo.OnPartitionsRevoked(revoked),
		kgo.OnPartitionsLost(revoked),
	)...)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()

	due := time.Now().Add(window)
	for ctx.Err() == nil {
		pollCtx, cancel := context.WithDeadline(ctx, due)
		records := client.PollFetches(pollCtx).Records()
		cancel()

		var ready []*kgo.Record
		mu.Lock()
		batch = append(batch, records...)
		if !time.Now().Before(due) {
			ready, batch, due = batch, nil, time.Now().Add(window)
		}
		mu.Unlock()

		for _, r := range ready {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
		}
		if err := client.CommitRecords(ctx, ready...); err != nil {
			return err
		}
		client.AllowRebalance()
	}
	return nil
}

// window is how long a batch gathers orders.
const window = 2 * time.Second
