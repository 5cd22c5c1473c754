package pool

import (
	"context"
	"testing"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

func TestRight(t *testing.T) {
	t.Parallel()
	simtest.Check(t, simtest.AtLeastOnce, consumer(MarkWhenAllEnd), expect.Clock()...)
}

func TestWrongMarkOnEnqueue(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.CommitBeforeOutput, simtest.AtLeastOnce, consumer(MarkOnEnqueue), expect.Clock()...)
}

func TestWrongFastWorker(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.CommitBeforeOutput, simtest.AtLeastOnce, consumer(MarkAsEachEnds), expect.Clock()...)
}

func consumer(dispatch Dispatch) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		write := func(ctx context.Context, value []byte) error { return env.Output(ctx, value) }
		return Run(ctx, dispatch, write, env.KgoOptions()...)
	}
}
