// Package consumer gathers orders in a batch, since its sink likes few, large writes. It must
// not write for partitions that it no longer holds, so it tidies up when some are revoked.
//
// No crash makes it lose an order. Starting a second copy does.
//
// Make it at least once: every order reaches the sink, and a repeat is allowed.
package consumer

import (
	"context"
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
		if len(gone) > 0 {
			batch = nil // the new owner will read these again
		}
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
