package incidents

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
)

// GreedyAutoCommit is franz-go as it was before v0.10.2.
func GreedyAutoCommit(ctx context.Context, write Write, opts ...kgo.Opt) error {
	// WRONG: the timer commits the poll that is still being handled.
	return AutoCommit(ctx, write, append(opts, kgo.GreedyAutoCommit())...)
}

// AutoCommit has today's default: the timer commits only the polls before the last.
func AutoCommit(ctx context.Context, write Write, opts ...kgo.Opt) error {
	client, err := kgo.NewClient(opts...)
	if err != nil {
		return err
	}
	defer client.Close()
	return eachRecord(ctx, client, 500, func(record *kgo.Record) error { return write(ctx, record.Value) })
}
