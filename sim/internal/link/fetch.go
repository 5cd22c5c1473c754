package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/internal/spare"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/world"
)

// answerBytes is Kafka's fetch.max.bytes.
const answerBytes = 50 << 20

var errNothing = errors.New("a fetch returned nothing although records were produced")

// Readable reports, without a request, whether Fetch would advance or fail.
func (l *Link) Readable(from []history.Position) bool { return l.config.Readable(from) }

// Fetch reads up to 1 MB from each position, however few records are wanted.
// It returns, in order, the partitions that advanced or are out of range.
// Trouble with some partitions is an error only when there is nothing else to return.
func (l *Link) Fetch(from []history.Position, _ int) (fetched []world.Fetched, err error) {
	l.fetching <- struct{}{}
	defer func() { <-l.fetching }()
	err = l.Try(func(ctx context.Context) error {
		var starts []history.Position
		fetched = nil
		for i, p := range from {
			if l.Readable(from[i : i+1]) {
				starts, fetched = append(starts, p), append(fetched, world.Fetched{Partition: p.Partition, Next: p.Offset})
			}
		}
		if len(starts) == 0 {
			return nil
		}
		err := l.AtLeaders(ctx, len(starts), func(i int) history.Partition { return starts[i].Partition }, func(node int32, indexes []int) error {
			return l.fetchAt(ctx, node, fetched, indexes)
		})
		all := fetched
		fetched = fetched[:0]
		for i, f := range all {
			if f.Next != starts[i].Offset || f.Err != nil {
				fetched = append(fetched, f)
			}
		}
		if _, final := errors.AsType[Final](err); final || len(fetched) == 0 {
			return cmp.Or(err, errNothing)
		} else if err != nil {
			l.forgetLeaders()
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return fetched, nil
}

var buffers = spare.Pool[byte]{Least: 64 << 10}

// A buffer holds one answer. It is reused once every partition that has records in it is recycled.
type buffer struct {
	bytes []byte
	users atomic.Int32
}

func (b *buffer) allocate(size int) []byte {
	b.bytes = buffers.Get(size)[:size]
	return b.bytes
}

func (b *buffer) use() (release func()) {
	b.users.Add(1)
	return sync.OnceFunc(func() {
		if b.users.Add(-1) == 0 {
			buffers.Put(b.bytes)
		}
	})
}

// fetchAt moves on the reads at indexes, which one broker leads.
func (l *Link) fetchAt(ctx context.Context, node int32, reads []world.Fetched, indexes []int) (failed error) {
	req := kmsg.NewPtrFetchRequest()
	req.ReplicaID, req.MaxBytes, req.IsolationLevel = wire.ConsumerReplica, answerBytes, l.isolation()
	for n, i := range indexes {
		r := &reads[i]
		if n == 0 || reads[indexes[n-1]].Topic != r.Topic {
			req.Topics = append(req.Topics, kmsg.FetchRequestTopic{Topic: l.Topic(r.Topic)})
		}
		t, p := &req.Topics[len(req.Topics)-1], kmsg.NewFetchRequestTopicPartition()
		p.Partition, p.FetchOffset, p.PartitionMaxBytes = r.Index, r.Next, wire.PartitionBytes
		t.Partitions = append(t.Partitions, p)
	}
	var b buffer
	resp, err := l.sendFetch(ctx, node, req, b.allocate)
	if err != nil {
		return err
	}
	empty := !slices.ContainsFunc(resp.Topics, func(t kmsg.FetchResponseTopic) bool {
		return slices.ContainsFunc(t.Partitions, func(p kmsg.FetchResponseTopicPartition) bool { return len(p.RecordBatches) > 0 })
	})
	for _, t := range resp.Topics {
		for j := range t.Partitions {
			answer := &t.Partitions[j]
			p := l.partition(t.Topic, answer.Partition)
			n := slices.IndexFunc(indexes, func(i int) bool { return reads[i].Partition == p })
			if n < 0 {
				return Final{errors.New("the broker answered for a partition that was not asked for")}
			}
			r := &reads[indexes[n]]
			switch err := kerr.ErrorForCode(answer.ErrorCode); {
			case errors.Is(err, kerr.OffsetOutOfRange):
				r.Err = world.ErrOutOfRange
			case err != nil:
				failed = fmt.Errorf("fetching %v: %w", p, err)
			case l.config.Compacted && empty: // compaction took all that was left
				r.Next = max(r.Next, wire.End(answer, l.isolation()))
			default:
				if err := wire.Decode(r, answer, l.isolation()); err != nil {
					return Final{fmt.Errorf("reading %v: %w", p, err)}
				}
				if len(r.Records) > 0 {
					r.Release = b.use()
				}
			}
		}
	}
	return cmp.Or(failed, kerr.ErrorForCode(resp.ErrorCode))
}
