package incidents

import (
	"context"
	"errors"
	"time"

	"github.com/segmentio/kafka-go"
)

// ReadWithDeadline wakes up every second, as a loop with housekeeping to do would.
func ReadWithDeadline(ctx context.Context, config kafka.ReaderConfig, write Write) error {
	reader := kafka.NewReader(config)
	defer reader.Close()
	// WRONG: ReadMessage fetches and then commits. If the deadline falls between
	// them, the commit goes on and the message is never returned.
	return eachWithDeadline(ctx, reader.ReadMessage, func(message kafka.Message) error {
		return write(ctx, message.Value)
	})
}

// FetchWithDeadline puts the deadline on the fetch alone.
func FetchWithDeadline(ctx context.Context, config kafka.ReaderConfig, write Write) error {
	reader := kafka.NewReader(config)
	defer reader.Close()
	return eachWithDeadline(ctx, reader.FetchMessage, func(message kafka.Message) error {
		if err := write(ctx, message.Value); err != nil {
			return err
		}
		return reader.CommitMessages(ctx, message)
	})
}

func eachWithDeadline(ctx context.Context, next func(context.Context) (kafka.Message, error), handle func(kafka.Message) error) error {
	for {
		second, cancel := context.WithTimeout(ctx, time.Second)
		message, err := next(second)
		cancel()
		if errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		if err == nil {
			err = handle(message)
		}
		if err != nil {
			return err
		}
	}
}
