// Package consumer is an at-least-once loop on kafka-go.
package consumer

import (
	"context"

	"github.com/segmentio/kafka-go"
)

// Write stores one message's value.
type Write func(ctx context.Context, value []byte) error

// Consume fetches a message, writes it, and only then commits it.
func Consume(ctx context.Context, config kafka.ReaderConfig, write Write) error {
	reader := kafka.NewReader(config)
	defer reader.Close()
	for {
		message, err := reader.FetchMessage(ctx)
		if err != nil {
			return err
		}
		if err := write(ctx, message.Value); err != nil {
			return err
		}
		if err := reader.CommitMessages(ctx, message); err != nil {
			return err
		}
	}
}
