package incidents

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// flushInterval outlasts a rebalance, as a batcher's for an object store does.
const flushInterval = 5 * time.Second

// A batcher gathers the records of one topic by partition.
type batcher struct {
	client  *kgo.Client
	write   Write
	batches map[int32][]*kgo.Record
}

// flush writes a partition's batch and acknowledges it. One that fails is kept.
func (b *batcher) flush(ctx context.Context, partition int32) {
	for _, record := range b.batches[partition] {
		if b.write(ctx, record.Value) != nil {
			return
		}
	}
	b.acknowledge(ctx, partition)
}

func (b *batcher) acknowledge(ctx context.Context, partition int32) {
	_ = b.client.CommitRecords(ctx, b.batches[partition]...) // a later commit covers a failed one
	delete(b.batches, partition)
}

// AcknowledgeOnRevoke releases the batch of a partition that it loses.
func AcknowledgeOnRevoke(ctx context.Context, write Write, opts ...kgo.Opt) error {
	return batch(ctx, write, opts, func(b *batcher, partition int32) {
		b.acknowledge(ctx, partition) // WRONG: the new owner starts after a batch that nobody wrote.
	})
}

// IgnoreRevoke leaves that batch to the timer.
func IgnoreRevoke(ctx context.Context, write Write, opts ...kgo.Opt) error {
	return batch(ctx, write, opts, func(*batcher, int32) {
		// WRONG: it is written and committed when the partition is someone else's.
	})
}

// FlushOnRevoke writes that batch before it lets go, or leaves it to the new owner.
func FlushOnRevoke(ctx context.Context, write Write, opts ...kgo.Opt) error {
	return batch(ctx, write, opts, func(b *batcher, partition int32) {
		b.flush(ctx, partition)
		delete(b.batches, partition)
	})
}

func batch(ctx context.Context, write Write, opts []kgo.Opt, onRevoke func(*batcher, int32)) error {
	shared := newGuarded(&batcher{write: write, batches: map[int32][]*kgo.Record{}})
	revoked := func(_ context.Context, _ *kgo.Client, topics map[string][]int32) {
		for _, partitions := range topics {
			for _, partition := range partitions {
				shared.use(func(b *batcher) { onRevoke(b, partition) })
			}
		}
	}
	client, err := kgo.NewClient(append(opts, kgo.DisableAutoCommit(), kgo.BlockRebalanceOnPoll(), kgo.OnPartitionsRevoked(revoked))...)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()
	shared.use(func(b *batcher) { b.client = client })
	defer every(ctx, flushInterval, func() {
		shared.use(func(b *batcher) {
			for partition := range b.batches {
				b.flush(ctx, partition)
			}
		})
	})()
	return eachRecord(ctx, client, 500, func(record *kgo.Record) error {
		shared.use(func(b *batcher) { b.batches[record.Partition] = append(b.batches[record.Partition], record) })
		return nil
	})
}
