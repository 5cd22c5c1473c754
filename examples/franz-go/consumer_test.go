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
	simtest.Check(t, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
		return Consume(ctx, output(env), env.KgoOptions()...)
	}, expect.Clock()...)
}

func TestWrongFinalCommit(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.CommitBeforeOutput, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
		return ConsumeWithFinalCommit(ctx, output(env), env.KgoOptions()...)
	}, expect.Clock()...)
}

func output(env *simtest.Env) Write {
	return func(ctx context.Context, value []byte) error { return env.Output(ctx, value) }
}
