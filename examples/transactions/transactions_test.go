package transactions

import (
	"context"
	"fmt"
	"testing"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

const copies = "copies"

func TestRight(t *testing.T) {
	t.Parallel()
	simtest.Check(t, simtest.ExactlyOnce, func(ctx context.Context, env *simtest.Env) error {
		return Copy(ctx, fmt.Sprint("copier-", env.Instance), copies, env.KgoOptions()...)
	}, expect.Clock(simtest.OutputTopic(copies))...)
}

func TestWrongIsolation(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.AbortedOutput, simtest.ExactlyOnce, func(ctx context.Context, env *simtest.Env) error {
		return CopyUncommitted(ctx, fmt.Sprint("copier-", env.Instance), copies, env.KgoOptions()...)
	}, expect.Clock(simtest.OutputTopic(copies))...)
}
