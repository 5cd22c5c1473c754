package consumer

import (
	"context"
	"testing"

	"github.com/segmentio/kafka-go"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

func TestRight(t *testing.T) {
	t.Parallel()
	simtest.Check(t, simtest.AtLeastOnce, consumer(Consume))
}

func TestWrongReadMessage(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.CommitBeforeOutput, simtest.AtLeastOnce, consumer(ConsumeWithReadMessage))
}

// consumer runs in real time: a slow commit holds up the heartbeat on a mutex,
// which freezes a virtual clock.
func consumer(consume func(context.Context, kafka.ReaderConfig, Write) error) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		config := kafka.ReaderConfig{Brokers: env.Brokers, GroupID: env.Group, Topic: env.Topic}
		return consume(ctx, config, func(ctx context.Context, value []byte) error { return env.Output(ctx, value) })
	}
}

// A member that keeps a partition through a rebalance starts it afresh. With no
// commit yet and LastOffset, it drops what it had fetched, and seems to read on.
func TestWrongStartOffset(t *testing.T) {
	t.Parallel()
	fromLast := func(ctx context.Context, config kafka.ReaderConfig, write Write) error {
		config.StartOffset = kafka.LastOffset
		return Consume(ctx, config, write)
	}
	result, err := simtest.Run(t, simtest.AtLeastOnce, consumer(fromLast), simtest.Only("second-member-writes-held"))
	if err != nil {
		t.Fatal(err)
	}
	if breaches := result.Breaches(); len(breaches) != 1 || breaches[0].Mechanism != check.ResetToLatest {
		t.Errorf("want only the cause %s, got:\n%s", check.ResetToLatest, result.Report(nil))
	}
}
