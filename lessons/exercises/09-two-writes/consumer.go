// Package consumer joins no group. It keeps its positions in the database that also holds the
// orders, and env.Transact stands for a transaction there.
//
// That was meant to end the duplicates. After a crash, customers are still billed twice.
//
// Make it exactly once: the sink ends up with one copy of every order.
package consumer

import (
	"context"
	"fmt"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Consume is one life of the process. It is called again after a crash or an error.
func Consume(ctx context.Context, env *simtest.Env) error {
	starts, err := storedPositions(ctx, env)
	if err != nil {
		return err
	}
	client, err := kgo.NewClient(
		kgo.SeedBrokers(env.Brokers...),
		kgo.Dialer(env.Dial),
		kgo.ConsumePartitions(map[string]map[int32]kgo.Offset{env.Topic: starts}),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
	)
	if err != nil {
		return err
	}
	defer client.Close()

	for {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		records := fetches.Records()
		for _, r := range records {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
		}
		err := env.Transact(ctx, func(tx *simtest.Tx) error {
			for _, r := range records {
				tx.Set(key(r.Partition), strconv.FormatInt(r.Offset+1, 10))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
}

const partitions = 3

func key(partition int32) string { return fmt.Sprint("position/", partition) }

func storedPositions(ctx context.Context, env *simtest.Env) (map[int32]kgo.Offset, error) {
	starts := map[int32]kgo.Offset{}
	err := env.Transact(ctx, func(tx *simtest.Tx) error {
		for partition := range int32(partitions) {
			starts[partition] = kgo.NewOffset().AtStart()
			if stored, ok := tx.Get(key(partition)); ok {
				offset, err := strconv.ParseInt(stored, 10, 64)
				if err != nil {
					return err
				}
				starts[partition] = kgo.NewOffset().At(offset)
			}
		}
		return nil
	})
	return starts, err
}
