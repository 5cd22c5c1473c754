package incidents

import (
	"context"

	"github.com/segmentio/kafka-go"
)

// FetchWriteCommit is the usual kafka-go loop. It loses nothing.
func FetchWriteCommit(ctx context.Context, config kafka.ReaderConfig, write Write) error {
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
		// WRONG: the Reader may have rejoined during the write. It commits under its
		// new generation, and neither it nor Kafka asks whose partition this is now.
		if err := reader.CommitMessages(ctx, message); err != nil {
			return err
		}
	}
}

// WithinGeneration ties each partition's work to the generation that assigned
// it. The group rejoins only when that work has ended.
func WithinGeneration(ctx context.Context, config kafka.ReaderConfig, write Write) error {
	group, err := kafka.NewConsumerGroup(kafka.ConsumerGroupConfig{
		ID: config.GroupID, Brokers: config.Brokers, Dialer: config.Dialer, Topics: []string{config.Topic},
	})
	if err != nil {
		return err
	}
	defer group.Close()
	for {
		generation, err := group.Next(ctx)
		if err != nil {
			return err
		}
		for _, assigned := range generation.Assignments[config.Topic] {
			// A return ends the generation, and the next resumes at the committed offset.
			generation.Start(func(ctx context.Context) { _ = consumePartition(ctx, config, generation, assigned, write) })
		}
	}
}

func consumePartition(ctx context.Context, config kafka.ReaderConfig, generation *kafka.Generation, assigned kafka.PartitionAssignment, write Write) error {
	config.GroupID, config.Partition = "", assigned.ID
	reader := kafka.NewReader(config)
	defer reader.Close()
	if err := reader.SetOffset(assigned.Offset); err != nil {
		return err
	}
	for {
		message, err := reader.FetchMessage(ctx)
		if err != nil {
			return err
		}
		if err := write(ctx, message.Value); err != nil {
			return err
		}
		if err := generation.CommitOffsets(map[string]map[int]int64{message.Topic: {message.Partition: message.Offset + 1}}); err != nil {
			return err
		}
	}
}
