// Package consumer is an at-least-once loop on franz-go.
package consumer

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Write stores one record's value.
type Write func(ctx context.Context, value []byte) error

// Consume writes each poll's records, and only then commits them.
func Consume(ctx context.Context, write Write, opts ...kgo.Opt) error {
	client, err := kgo.NewClient(append(opts, kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll())...)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()
	return loop(ctx, client, write)
}

func loop(ctx context.Context, client *kgo.Client, write Write) error {
	for ctx.Err() == nil {
		fetches := client.PollRecords(ctx, 500)
		if err := fetches.Err(); err != nil {
			return err
		}
		for record := range fetches.RecordsAll() {
			if err := write(ctx, record.Value); err != nil {
				return err
			}
		}
		if err := client.CommitUncommittedOffsets(ctx); err != nil {
			return err
		}
		client.AllowRebalance()
	}
	return nil
}
