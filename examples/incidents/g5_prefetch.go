package incidents

import (
	"context"

	"github.com/segmentio/kafka-go"
	"golang.org/x/sync/errgroup"
)

// Prefetch reads ahead of its handler. WithinGeneration is its repair.
func Prefetch(ctx context.Context, config kafka.ReaderConfig, write Write) error {
	reader := kafka.NewReader(config)
	defer reader.Close()
	// WRONG: nothing empties this queue when the assignment changes, so it is
	// worked off long after the new owner has passed its messages.
	queue := make(chan kafka.Message, 100)
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() error {
		defer close(queue)
		for {
			message, err := reader.FetchMessage(ctx)
			if err != nil {
				return err
			}
			select {
			case queue <- message:
			case <-ctx.Done():
			}
		}
	})
	both.Go(func() error {
		for message := range queue {
			if err := write(ctx, message.Value); err != nil {
				return err
			}
			if err := reader.CommitMessages(ctx, message); err != nil {
				return err
			}
		}
		return nil
	})
	return both.Wait()
}
