package cluster

import (
	"sync"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

// Kafka's compaction leaves the start of a log alone. kfake's moves it to the
// first batch that is left: up, which would put consumers out of range, or
// down, which would bring deleted records back. This file hides both.

// trim deletes what the brokers hold below the start of l's stream, and notes
// where they start if that is above it.
func (c *Cluster) trim(l *traffic.Log) error {
	s := &c.streams[l.Stream]
	start, held := s.start.Load(), c.fake.PartitionInfo(l.Topic, l.Index).LogStartOffset
	s.gapEnd.Store(held)
	if held >= start {
		return nil
	}
	return c.fake.DeleteRecords(l.Topic, l.Index, start)
}

// gaps serves the offsets between a stream's start and kfake's as a gap. Its
// hooks run while the Cluster waits for the brokers, so they take no lock.
type gaps struct {
	fake    *kfake.Cluster
	streams map[history.Partition]*stream
	names   sync.Map // of the compacted topics, by id
}

// hideGaps must come before any client connects.
func (c *Cluster) hideGaps() {
	g := &gaps{fake: c.fake, streams: map[history.Partition]*stream{}}
	for i, p := range c.Streams() {
		g.streams[p] = &c.streams[i]
	}
	c.gaps = g
	// Unlike a control function, When runs in one turn with the fetch itself.
	c.fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Fetch}, TopLevel: true, Count: -1, When: func(req kmsg.Request) bool {
		g.skip(req.(*kmsg.FetchRequest))
		return false
	}})
	c.fake.ControlKey(kmsg.ListOffsets.Int16(), func(req kmsg.Request) (kmsg.Response, error, bool) {
		c.fake.KeepControl()
		resp := g.listStarts(req.(*kmsg.ListOffsetsRequest))
		return resp, nil, resp != nil
	})
}

// skip moves fetches that begin in a gap to its end. It declines fetch
// sessions, as a broker may, because they hold offsets that it cannot reach.
func (g *gaps) skip(req *kmsg.FetchRequest) {
	req.SessionID, req.SessionEpoch = 0, -1
	for _, t := range req.Topics {
		if name, ok := g.names.Load(t.TopicID); ok {
			t.Topic = name.(string)
		}
		for i := range t.Partitions {
			p := &t.Partitions[i]
			if s := g.streams[history.Partition{Topic: t.Topic, Index: p.Partition}]; s != nil && p.FetchOffset >= s.start.Load() {
				p.FetchOffset = max(p.FetchOffset, s.gapEnd.Load())
			}
		}
	}
}

// listStarts answers a request that asks only for earliest offsets, of
// partitions that this broker serves. It leaves any other to kfake.
func (g *gaps) listStarts(req *kmsg.ListOffsetsRequest) kmsg.Response {
	resp := req.ResponseKind().(*kmsg.ListOffsetsResponse)
	for _, t := range req.Topics {
		answers := kmsg.ListOffsetsResponseTopic{Topic: t.Topic}
		for _, p := range t.Partitions {
			s, info := g.streams[history.Partition{Topic: t.Topic, Index: p.Partition}], g.fake.PartitionInfo(t.Topic, p.Partition)
			if p.Timestamp != wire.EarliestTime || s == nil || info == nil || info.Leader != g.fake.CurrentNode() || s.leaderless.Load() > 0 {
				return nil
			}
			start := s.start.Load()
			answers.Partitions = append(answers.Partitions, kmsg.ListOffsetsResponseTopicPartition{
				Partition: p.Partition, Offset: start, OldStyleOffsets: []int64{start}, Timestamp: -1, LeaderEpoch: -1,
			})
		}
		resp.Topics = append(resp.Topics, answers)
	}
	return resp
}
