package cluster

import (
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/history"
)

// Kafka's compaction leaves the start of a log alone. kfake's moves it to the
// first batch that is left: up, which would put consumers out of range, or
// down, which would bring deleted records back. This file hides both.
//
// Control functions run while the Cluster waits for the brokers, so they take
// no lock, and read only what is atomic or fixed.

// trim deletes what the brokers hold below the start of l's stream.
func (c *Cluster) trim(l *traffic.Log) error {
	start := c.streams[l.Stream].start.Load()
	if c.fake.PartitionInfo(l.Topic, l.Index).LogStartOffset >= start {
		return nil
	}
	return c.fake.DeleteRecords(l.Topic, l.Index, start)
}

// correctStarts serves the offsets between a stream's start and kfake's as a gap.
func (c *Cluster) correctStarts() {
	streams := make(map[history.Partition]*stream, len(c.streams))
	for i, p := range c.Streams() {
		streams[p] = &c.streams[i]
	}
	c.fake.ControlKey(kmsg.Fetch.Int16(), func(req kmsg.Request) (kmsg.Response, error, bool) {
		c.skipGaps(req.(*kmsg.FetchRequest), streams)
		return nil, nil, false
	})
	c.fake.ControlKey(kmsg.ListOffsets.Int16(), func(req kmsg.Request) (kmsg.Response, error, bool) {
		c.fake.KeepControl()
		resp, ok := c.listStarts(req.(*kmsg.ListOffsetsRequest), streams)
		if !ok {
			return nil, nil, false
		}
		return resp, nil, true
	})
}

// skipGaps moves fetches that begin in such a gap to its end.
func (c *Cluster) skipGaps(req *kmsg.FetchRequest, streams map[history.Partition]*stream) {
	for _, t := range req.Topics {
		if t.Topic == "" {
			if info := c.fake.TopicIDInfo(t.TopicID); info != nil {
				t.Topic = info.Topic
			}
		}
		for i := range t.Partitions {
			p := &t.Partitions[i]
			s, info := streams[history.Partition{Topic: t.Topic, Index: p.Partition}], c.fake.PartitionInfo(t.Topic, p.Partition)
			if s != nil && info != nil && p.FetchOffset >= s.start.Load() {
				p.FetchOffset = max(p.FetchOffset, info.LogStartOffset)
			}
		}
	}
}

// listStarts answers a request that asks only for earliest offsets, of
// partitions that this broker serves. It leaves any other to kfake.
func (c *Cluster) listStarts(req *kmsg.ListOffsetsRequest, streams map[history.Partition]*stream) (*kmsg.ListOffsetsResponse, bool) {
	resp := req.ResponseKind().(*kmsg.ListOffsetsResponse)
	for _, t := range req.Topics {
		answers := kmsg.ListOffsetsResponseTopic{Topic: t.Topic}
		for _, p := range t.Partitions {
			s, info := streams[history.Partition{Topic: t.Topic, Index: p.Partition}], c.fake.PartitionInfo(t.Topic, p.Partition)
			if p.Timestamp != earliestTime || s == nil || info == nil || info.Leader != c.fake.CurrentNode() || s.leaderless.Load() > 0 {
				return nil, false
			}
			start := s.start.Load()
			answers.Partitions = append(answers.Partitions, kmsg.ListOffsetsResponseTopicPartition{
				Partition: p.Partition, Offset: start, OldStyleOffsets: []int64{start}, Timestamp: -1, LeaderEpoch: info.Epoch,
			})
		}
		resp.Topics = append(resp.Topics, answers)
	}
	return resp, true
}
