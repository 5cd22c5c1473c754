// Package consumer marks the next offset to read.
//
// That is what a position means. MarkCommitRecords and CommitRecords add the one for you.
package consumer

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(kgo.AutoCommitMarks())...)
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
			client.MarkCommitOffsets(map[string]map[int32]kgo.EpochOffset{
				r.Topic: {r.Partition: {Epoch: r.LeaderEpoch, Offset: r.Offset + 1}},
			})
		}
	}
}
