package consumer

import (
	"context"
	"testing"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

func TestRight(t *testing.T) {
	t.Parallel()
	simtest.Check(t, simtest.AtLeastOnce, consumer(WriteThenMark))
}

func TestWrongMarkFirst(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.CommitBeforeOutput, simtest.AtLeastOnce, consumer(MarkThenWrite))
}

// consumer runs in real time, since sarama freezes a virtual clock.
func consumer(handler func(Write) Handler) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		write := func(ctx context.Context, value []byte) error { return env.Output(ctx, value) }
		return Run(ctx, env.Brokers, env.Group, env.Topics, handler(write))
	}
}
