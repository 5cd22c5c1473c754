package cluster

import (
	"cmp"
	"math"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Fetch reads from each position what is there now: at least want records if
// they fit in 1 MB, and perhaps a few batches more. A want below 1 means no limit.
// It returns, in order, the partitions that advanced or are out of range.
//
// As with Kafka's client, a partition that is unavailable does not hold up the
// others. It is an error only when there is nothing else to return.
func (cl *Client) Fetch(from []history.Position, want int) ([]world.Fetched, error) {
	cl.cluster.mu.Lock()
	defer cl.cluster.mu.Unlock()
	if err := cl.findLeaders(); err != nil {
		return nil, err
	}
	if cl.cluster.producer.Ahead() {
		return cl.fetchDue(from, want)
	}
	var unavailable error
	for _, p := range from {
		node, err := cl.leaderOf(p.Partition)
		if err != nil {
			unavailable = cmp.Or(unavailable, err)
			continue
		}
		if len(from) == 1 && !cl.cluster.visited.Load() {
			return cl.fetchOne(p, want)
		}
		cl.fetcher.add(p, node, want, cl.cluster.producer.Topics.Log(p.Partition).Largest)
	}
	fetched, err := cl.fetcher.fetch()
	if err == nil && len(fetched) == 0 {
		err = unavailable
	}
	return fetched, err
}

// Readable reports, without a request, whether Fetch would advance or fail.
func (cl *Client) Readable(from []history.Position) bool {
	c := cl.cluster
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, p := range from {
		l := c.producer.Topics.Log(p.Partition)
		if l == nil {
			return true
		}
		s, end := &c.streams[l.Stream], visibleEnd(l, cl.isolation)
		if p.Offset < max(s.start.Load(), end) || p.Offset > l.End || s.leaderless.Load() > 0 || c.brokers[l.Leader].blocked() {
			return true
		}
	}
	return c.err != nil
}

// A fetcher reads from several partitions with as few requests as it can.
type fetcher struct {
	send      wire.Send
	replica   int32
	isolation int8

	reads    []read
	request  kmsg.FetchRequest
	response kmsg.FetchResponse
}

// A read is one partition's part of a fetch.
type read struct {
	world.Fetched
	from       int64
	leader     int32
	want       int
	recordSize int
	room       int // bytes
	asked      int // bytes, in the request under way
	done       bool
}

func (f *fetcher) add(from history.Position, leader int32, want, recordSize int) {
	if want < 1 || want > wire.PartitionBytes {
		want = wire.PartitionBytes
	}
	f.reads = append(f.reads, read{
		Fetched: world.Fetched{Partition: from.Partition, Next: from.Offset},
		from:    from.Offset, leader: leader, want: want, recordSize: recordSize, room: wire.PartitionBytes,
	})
}

// fetch carries out the reads that were added. One request for each leader is
// enough unless records were aborted, or are larger than a batch.
func (f *fetcher) fetch() (fetched []world.Fetched, err error) {
	defer func() {
		clear(f.reads)
		f.reads = f.reads[:0]
	}()
	for i := range f.reads {
		r := &f.reads[i]
		for !r.done {
			if err := f.round(f.reads[i:]); err != nil {
				return nil, err
			}
		}
		if r.Next != r.from || r.Err != nil {
			fetched = append(slices.Grow(fetched, len(f.reads)-i), r.Fetched)
		}
	}
	return fetched, nil
}

// round asks the leader of the first read about all its unfinished reads. A
// broker exceeds a limit only for the first, which therefore always progresses.
func (f *fetcher) round(reads []read) error {
	req, resp := &f.request, &f.response
	*req = kmsg.FetchRequest{Version: 4, ReplicaID: f.replica, MaxBytes: math.MaxInt32, IsolationLevel: f.isolation, Topics: req.Topics[:0]}
	var t *kmsg.FetchRequestTopic
	for i := range reads {
		r := &reads[i]
		if r.done || r.leader != reads[0].leader {
			continue
		}
		if t == nil || t.Topic != r.Topic {
			t = extend(&req.Topics)
			t.Topic, t.Partitions = r.Topic, t.Partitions[:0]
		}
		// Only whole batches come, so allow for one around each end of what is wanted.
		r.asked = int(min(int64(r.room), int64(r.want-len(r.Records))*int64(r.recordSize)+2*wire.BatchBytes))
		t.Partitions = append(t.Partitions, kmsg.FetchRequestTopicPartition{Partition: r.Index, FetchOffset: r.Next, PartitionMaxBytes: int32(r.asked)})
	}
	if err := f.send(reads[0].leader, req, resp); err != nil {
		return err
	}
	var asked finder
	for _, t := range resp.Topics {
		for j := range t.Partitions {
			answer := &t.Partitions[j]
			p := history.Partition{Topic: t.Topic, Index: answer.Partition}
			i, err := asked.find(len(reads), func(i int) bool { return reads[i].asked > 0 && reads[i].Partition == p })
			if err != nil {
				return err
			}
			if err := f.take(&reads[i], answer, i == 0); err != nil {
				return failure("fetching "+p.String(), err)
			}
		}
	}
	return nil
}

func (f *fetcher) take(r *read, answer *kmsg.FetchResponseTopicPartition, first bool) error {
	size, asked := len(answer.RecordBatches), r.asked
	r.asked = 0
	end := wire.End(answer, f.isolation)
	switch {
	case answer.ErrorCode == kerr.OffsetOutOfRange.Code:
		r.Err, r.done = world.ErrOutOfRange, true
		return nil
	case answer.ErrorCode != 0:
		return kerr.ErrorForCode(answer.ErrorCode)
	case size > r.room && r.Next != r.from:
		r.done = true
		return nil
	case size == 0:
		if first { // so nothing is left before the end: compaction took it
			r.Next = max(r.Next, end)
		}
		r.done = r.Next >= end
		return nil
	}
	if err := wire.Decode(&r.Fetched, answer, f.isolation); err != nil {
		return err
	}
	full := asked == r.room
	r.room -= size
	r.done = r.Next >= end || len(r.Records) >= r.want || (full || r.room <= 0) && r.Next != r.from
	if r.Next == r.from { // only leavings of compaction so far
		r.room, r.recordSize = wire.PartitionBytes, wire.PartitionBytes
	}
	return nil
}
