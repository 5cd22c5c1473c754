package incidents

import (
	"context"
	"maps"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// An offsetStore is librdkafka's, for one topic: the application stores offsets
// in it, and a timer commits those of the partitions that are assigned.
type offsetStore struct {
	assigned map[int32]bool
	stored   map[int32]*kgo.Record
}

// StoreAnyOffset is librdkafka before 1.9.0.
func StoreAnyOffset(ctx context.Context, write Write, opts ...kgo.Opt) error {
	return withOffsetStore(ctx, write, opts, func(s *offsetStore, record *kgo.Record) {
		// WRONG: an offset stored after its partition was revoked waits here, and is
		// committed when the partition comes back, however far others have taken it.
		s.stored[record.Partition] = record
	})
}

// StoreAssignedOffset is librdkafka since 1.9.0.
func StoreAssignedOffset(ctx context.Context, write Write, opts ...kgo.Opt) error {
	return withOffsetStore(ctx, write, opts, func(s *offsetStore, record *kgo.Record) {
		if s.assigned[record.Partition] {
			s.stored[record.Partition] = record
		}
	})
}

func withOffsetStore(ctx context.Context, write Write, opts []kgo.Opt, store func(*offsetStore, *kgo.Record)) error {
	shared := newGuarded(&offsetStore{map[int32]bool{}, map[int32]*kgo.Record{}})
	setAssigned := func(assigned bool) func(context.Context, *kgo.Client, map[string][]int32) {
		return func(_ context.Context, _ *kgo.Client, topics map[string][]int32) {
			shared.use(func(s *offsetStore) {
				for _, partitions := range topics {
					for _, partition := range partitions {
						if s.assigned[partition] = assigned; !assigned {
							delete(s.stored, partition)
						}
					}
				}
			})
		}
	}
	client, err := kgo.NewClient(append(opts, kgo.DisableAutoCommit(), kgo.Balancers(kgo.RangeBalancer()),
		kgo.OnPartitionsAssigned(setAssigned(true)), kgo.OnPartitionsRevoked(setAssigned(false)), kgo.OnPartitionsLost(setAssigned(false)))...)
	if err != nil {
		return err
	}
	defer client.Close()
	defer every(ctx, 500*time.Millisecond, func() {
		var due []*kgo.Record
		shared.use(func(s *offsetStore) {
			maps.DeleteFunc(s.stored, func(partition int32, record *kgo.Record) bool {
				if s.assigned[partition] {
					due = append(due, record)
				}
				return s.assigned[partition]
			})
		})
		_ = client.CommitRecords(ctx, due...) // a later commit covers a failed one
	})()
	return eachRecord(ctx, client, 1, func(record *kgo.Record) error {
		err := write(ctx, record.Value)
		if err == nil {
			shared.use(func(s *offsetStore) { store(s, record) })
		}
		return err
	})
}
