package simtest_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// quick shortens the client's own timers, which only makes the tests end sooner.
var quick = []kgo.Opt{kgo.HeartbeatInterval(300 * time.Millisecond), kgo.MetadataMinAge(100 * time.Millisecond)}

var manual = kgo.DisableAutoCommit()

// A handler takes one poll's records.
type handler func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error

// poll runs a client until ctx ends or handle fails.
func poll(ctx context.Context, env *simtest.Env, handle handler, opts ...kgo.Opt) error {
	client, err := kgo.NewClient(append(env.KgoOptions(quick...), opts...)...)
	if err != nil {
		return err
	}
	defer client.Close()
	return pollWith(ctx, client, handle)
}

func pollWith(ctx context.Context, client *kgo.Client, handle handler) error {
	for ctx.Err() == nil {
		if records := client.PollFetches(ctx).Records(); len(records) > 0 {
			if err := handle(ctx, client, records); err != nil {
				return err
			}
		}
	}
	return nil
}

func outputEach(ctx context.Context, env *simtest.Env, records []*kgo.Record) error {
	for _, r := range records {
		if err := env.Output(ctx, r.Value); err != nil {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, length time.Duration) error {
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// retry writes a record until that works or ctx ends.
func retry(ctx context.Context, env *simtest.Env, r *kgo.Record) error {
	for {
		err := env.Output(ctx, r.Value)
		if err == nil || ctx.Err() != nil || errors.Is(err, simtest.ErrKilled) {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func outputThenCommit(opts ...kgo.Opt) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			if err := outputEach(ctx, env, records); err != nil {
				return err
			}
			return client.CommitRecords(ctx, records...)
		}, append(opts, manual)...)
	}
}

func commitThenOutput(heedErrors bool) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			if err := client.CommitRecords(ctx, records...); err != nil && heedErrors {
				return err
			}
			return outputEach(ctx, env, records)
		}, manual)
	}
}

// autoCommit leaves commits to franz-go's timer, with all its default settings.
func autoCommit(opts ...kgo.Opt) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		client, err := kgo.NewClient(env.KgoOptions(opts...)...)
		if err != nil {
			return err
		}
		defer client.Close()
		return pollWith(ctx, client, func(ctx context.Context, _ *kgo.Client, records []*kgo.Record) error {
			return outputEach(ctx, env, records)
		})
	}
}

// When a pool commits.
const (
	onEnqueue = iota
	asEachEnds
	whenAllEnd
)

// pool hands records to workers, which finish their work on a graceful stop.
func pool(commits int) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		var workers sync.WaitGroup
		defer workers.Wait()
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			errs := make([]error, len(records))
			for i, r := range records {
				workers.Go(func() {
					if errs[i] = retry(context.WithoutCancel(ctx), env, r); errs[i] == nil && commits == asEachEnds {
						client.MarkCommitRecords(r)
					}
				})
			}
			if commits == asEachEnds {
				return nil
			}
			if commits == whenAllEnd {
				if workers.Wait(); errors.Join(errs...) != nil {
					return errors.Join(errs...)
				}
			}
			return client.CommitRecords(ctx, records...)
		}, kgo.AutoCommitMarks(), kgo.AutoCommitInterval(100*time.Millisecond))
	}
}

// onSinkError goes on to the next record after a failed write.
func onSinkError(declare bool) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			for _, r := range records {
				if env.Output(ctx, r.Value) != nil && declare {
					if err := env.Skip(ctx, r.Value); err != nil {
						return err
					}
				}
			}
			return client.CommitRecords(ctx, records...)
		}, manual)
	}
}

// commitPlus commits each record's offset plus n, where 1 is right.
func commitPlus(n int64) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			if err := outputEach(ctx, env, records); err != nil {
				return err
			}
			for _, r := range records {
				r.Offset += n - 1
			}
			return client.CommitRecords(ctx, records...)
		}, manual)
	}
}

// fromLatest starts at the end. If it pins, it commits that end before it reads.
func fromLatest(pin bool) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		opts := []kgo.Opt{kgo.ConsumeResetOffset(kgo.NewOffset().AtEnd())}
		if pin {
			opts = append(opts, kgo.OnOffsetsFetched(pinEnds))
		}
		return outputThenCommit(opts...)(ctx, env)
	}
}

func pinEnds(ctx context.Context, client *kgo.Client, fetched *kmsg.OffsetFetchResponse) (err error) {
	for _, t := range fetched.Topics {
		for i, p := range t.Partitions {
			if p.Offset >= 0 {
				continue
			}
			list, asked := kmsg.NewPtrListOffsetsRequest(), kmsg.NewListOffsetsRequestTopicPartition()
			asked.Partition, asked.Timestamp = p.Partition, -1
			list.Topics = []kmsg.ListOffsetsRequestTopic{{Topic: t.Topic, Partitions: []kmsg.ListOffsetsRequestTopicPartition{asked}}}
			ends, err := list.RequestWith(ctx, client)
			if err != nil {
				return err
			}
			t.Partitions[i].Offset = ends.Topics[0].Partitions[0].Offset
			last := &kgo.Record{Topic: t.Topic, Partition: p.Partition, Offset: t.Partitions[i].Offset - 1, LeaderEpoch: -1}
			if err := client.CommitRecords(ctx, last); err != nil {
				return err
			}
		}
	}
	return nil
}

// commitOnClose commits all that it polled when it leaves, output or not.
func commitOnClose(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(append(quick, manual)...)...)
	if err != nil {
		return err
	}
	defer client.Close()
	defer func() { _ = client.CommitUncommittedOffsets(context.Background()) }()
	return pollWith(ctx, client, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			if err := retry(ctx, env, r); err != nil {
				return err
			}
		}
		return client.CommitRecords(ctx, records...)
	})
}

// commitOnRevoke commits all that it polled when partitions are taken from it.
func commitOnRevoke(ctx context.Context, env *simtest.Env) error {
	client, err := kgo.NewClient(env.KgoOptions(append(quick, manual, kgo.OnPartitionsRevoked(func(_ context.Context, client *kgo.Client, _ map[string][]int32) {
		if ctx.Err() == nil {
			_ = client.CommitUncommittedOffsets(ctx)
		}
	}))...)...)
	if err != nil {
		return err
	}
	defer client.Close()
	return pollWith(ctx, client, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			if err := retry(ctx, env, r); err != nil {
				return err
			}
		}
		return client.CommitRecords(ctx, records...)
	})
}

// batcher writes and commits what it has gathered every 300ms. When it loses
// partitions, it drops either their records or, wrongly, the whole batch.
func batcher(dropAll bool) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		batches := make(chan []*kgo.Record, 1) // as a lock that a virtual clock can see
		batches <- nil
		revoked := func(_ context.Context, _ *kgo.Client, lost map[string][]int32) {
			var kept []*kgo.Record
			for _, r := range <-batches {
				gone := dropAll && len(lost) > 0
				for _, partition := range lost[r.Topic] {
					gone = gone || partition == r.Partition
				}
				if !gone {
					kept = append(kept, r)
				}
			}
			batches <- kept
		}
		client, err := kgo.NewClient(env.KgoOptions(append(quick, manual, kgo.BlockRebalanceOnPoll(),
			kgo.OnPartitionsRevoked(revoked), kgo.OnPartitionsLost(revoked))...)...)
		if err != nil {
			return err
		}
		defer client.CloseAllowingRebalance()
		for ctx.Err() == nil {
			window, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
			for window.Err() == nil {
				records := client.PollFetches(window).Records()
				batches <- append(<-batches, records...)
				client.AllowRebalance()
			}
			cancel()
			batch := <-batches
			if err = outputEach(ctx, env, batch); err == nil && len(batch) > 0 {
				err = client.CommitRecords(ctx, batch...)
			}
			if batches <- nil; err != nil {
				return err
			}
		}
		return nil
	}
}

var readCommitted = kgo.FetchIsolationLevel(kgo.ReadCommitted())

// dedup outputs each id once, by a set that is in the database or only in memory.
func dedup(durable bool, opts ...kgo.Opt) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		inMemory := map[string]bool{}
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			for _, r := range records {
				id := string(r.Value)
				err := env.Transact(ctx, func(tx *simtest.Tx) error {
					if _, stored := tx.Get(id); !inMemory[id] && (!stored || !durable) {
						tx.Set(id, "done")
						tx.Output(r.Value)
					}
					return nil
				})
				if inMemory[id] = true; err != nil {
					return err
				}
			}
			return client.CommitRecords(ctx, records...)
		}, append(opts, manual)...)
	}
}

// ownOffsets joins no group and never commits. It keeps its offsets in the
// database: with the output, or in a transaction before it.
func ownOffsets(atomic bool) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		starts := map[int32]kgo.Offset{}
		err := env.Transact(ctx, func(tx *simtest.Tx) error {
			for partition := range int32(3) {
				stored, _ := tx.Get(fmt.Sprint(partition))
				offset, _ := strconv.ParseInt(stored, 10, 64)
				starts[partition] = kgo.NewOffset().At(offset)
			}
			return nil
		})
		if err != nil {
			return err
		}
		client, err := kgo.NewClient(kgo.SeedBrokers(env.Brokers...), kgo.Dialer(env.Dial), readCommitted,
			kgo.ConsumePartitions(map[string]map[int32]kgo.Offset{env.Topic: starts}))
		if err != nil {
			return err
		}
		defer client.Close()
		return pollWith(ctx, client, func(ctx context.Context, _ *kgo.Client, records []*kgo.Record) error {
			err := env.Transact(ctx, func(tx *simtest.Tx) error {
				for _, r := range records {
					if tx.Set(fmt.Sprint(r.Partition), fmt.Sprint(r.Offset+1)); atomic {
						tx.Output(r.Value)
					}
				}
				return nil
			})
			if err != nil || atomic {
				return err
			}
			env.Point("stored")
			return outputEach(ctx, env, records)
		})
	}
}

// transactional copies records to another topic in Kafka transactions.
func transactional(ctx context.Context, env *simtest.Env) error {
	session, err := kgo.NewGroupTransactSession(env.KgoOptions(append(quick, readCommitted,
		kgo.TransactionalID(fmt.Sprint("copier-", env.Instance)), kgo.DefaultProduceTopic("copies"))...)...)
	if err != nil {
		return err
	}
	defer session.Close()
	for ctx.Err() == nil {
		records := session.PollFetches(ctx).Records()
		if len(records) == 0 {
			continue
		}
		if err := session.Begin(); err != nil {
			return err
		}
		copies := make([]*kgo.Record, len(records))
		for i, r := range records {
			copies[i] = kgo.SliceRecord(r.Value)
		}
		if _, err := session.End(ctx, session.ProduceSync(ctx, copies...).FirstErr() == nil); err != nil {
			return err
		}
	}
	return nil
}

// copier copies records to another topic without transactions.
func copier(ctx context.Context, env *simtest.Env) error {
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			if err := client.ProduceSync(ctx, kgo.SliceRecord(r.Value)).FirstErr(); err != nil {
				return err
			}
		}
		return client.CommitRecords(ctx, records...)
	}, manual, readCommitted, kgo.DefaultProduceTopic("copies"), kgo.ProducerLinger(0))
}
