// Package consumer writes the orders and their position in one transaction.
//
// There is no moment at which the database has one without the other. If two copies of the
// process could run at once, the transaction would also have to check that the batch starts at
// the stored position.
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
		err := env.Transact(ctx, func(tx *simtest.Tx) error {
			for _, r := range records {
				tx.Output(r.Value)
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
