package consumer

import (
	"context"

	"github.com/segmentio/kafka-go"
)

// ConsumeWithReadMessage is the shorter loop that most programs start with.
func ConsumeWithReadMessage(ctx context.Context, config kafka.ReaderConfig, write Write) error {
	reader := kafka.NewReader(config)
	defer reader.Close()
	for {
		// WRONG: in a group, ReadMessage commits the message before it returns it.
		message, err := reader.ReadMessage(ctx)
		if err != nil {
			return err
		}
		if err := write(ctx, message.Value); err != nil {
			return err
		}
	}
}
