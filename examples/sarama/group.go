// Package consumer is an at-least-once consumer group on sarama.
package consumer

import (
	"context"

	"github.com/IBM/sarama"
)

// Write stores one message's value.
type Write func(ctx context.Context, value []byte) error

// A Handler consumes one partition for as long as a session lasts.
type Handler func(sarama.ConsumerGroupSession, sarama.ConsumerGroupClaim) error

// Setup is called when a session begins.
func (Handler) Setup(sarama.ConsumerGroupSession) error { return nil }

// Cleanup is called when a session has ended.
func (Handler) Cleanup(sarama.ConsumerGroupSession) error { return nil }

// ConsumeClaim calls h.
func (h Handler) ConsumeClaim(session sarama.ConsumerGroupSession, claim sarama.ConsumerGroupClaim) error {
	return h(session, claim)
}

// Run consumes until ctx ends. A rebalance or a handler's return ends a session,
// and the next one starts from the committed offsets.
func Run(ctx context.Context, brokers []string, groupID string, topics []string, handler Handler) error {
	config := sarama.NewConfig()
	// The default, OffsetNewest, skips what reaches a partition before its first commit.
	config.Consumer.Offsets.Initial = sarama.OffsetOldest
	group, err := sarama.NewConsumerGroup(brokers, groupID, config)
	if err != nil {
		return err
	}
	defer group.Close()
	for ctx.Err() == nil {
		if err := group.Consume(ctx, topics, handler); err != nil {
			return err
		}
	}
	return nil
}
