// Package consumer uses franz-go's default auto-commit.
//
// The timer then commits a poll's records only once you poll again, which says that you are
// done with them. That holds as long as you finish each batch before the next poll.
package consumer

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(kgo.AutoCommitInterval(time.Second))...)
	if err != nil {
		return err
	}
	defer client.Close()

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		for _, r := range fetches.Records() {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
		}
	}
}
