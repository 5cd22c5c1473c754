package simtest_test

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// These consumers are sound on small, even traffic with short faults.

// highestOffset commits one offset for all the partitions of a poll.
func highestOffset(ctx context.Context, env *simtest.Env) error {
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		if err := outputEach(ctx, env, records); err != nil {
			return err
		}
		var highest int64
		for _, r := range records {
			highest = max(highest, r.Offset)
		}
		for _, r := range records {
			r.Offset = highest
		}
		return client.CommitRecords(ctx, records...)
	}, manual)
}

// cutsLargePolls has room for only so many records of a poll.
func cutsLargePolls(ctx context.Context, env *simtest.Env) error {
	const room = 25
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		if err := outputEach(ctx, env, records[:min(room, len(records))]); err != nil {
			return err
		}
		return client.CommitRecords(ctx, records...)
	}, manual)
}

// commitsByCount commits all that it has polled at every 25th record, which the control never reaches.
func commitsByCount(ctx context.Context, env *simtest.Env) error {
	count := 0
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			if err := env.Output(ctx, r.Value); err != nil {
				return err
			}
			if count++; count%25 != 0 {
				continue
			}
			if err := client.CommitUncommittedOffsets(ctx); err != nil {
				return err
			}
		}
		return nil
	}, manual)
}

// givesUp drops a record after three tries.
func givesUp(ctx context.Context, env *simtest.Env) error {
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			for try := 1; env.Output(ctx, r.Value) != nil && try < 3 && ctx.Err() == nil; try++ {
				time.Sleep(time.Duration(try) * time.Second)
			}
		}
		return client.CommitRecords(ctx, records...)
	}, manual)
}

// dropsPollOnError forgets that a poll with an error holds the other partitions' records.
func dropsPollOnError(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(append(env.KgoOptions(quick...), manual)...)
	if err != nil {
		return err
	}
	defer client.Close()
	for ctx.Err() == nil {
		fetches := client.PollFetches(ctx)
		if fetches.Err() != nil {
			continue
		}
		if err := outputEach(ctx, env, fetches.Records()); err != nil {
			return err
		}
		if err := client.CommitRecords(ctx, fetches.Records()...); err != nil {
			return err
		}
	}
	return nil
}
