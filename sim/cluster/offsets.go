package cluster

import (
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

// Special values of the protocol.
const (
	noOffset     = -1
	noGeneration = -1
	debugReplica = -2
)

// offsetBuffers are the messages that a Client reuses on every tick.
type offsetBuffers struct {
	list      kmsg.ListOffsetsRequest
	listed    kmsg.ListOffsetsResponse
	commit    kmsg.OffsetCommitRequest
	committed kmsg.OffsetCommitResponse
	asked     [brokers][]int // indexes of the partitions that each broker leads
}

// Earliest returns the first offset of each partition, in order.
func (cl *Client) Earliest(partitions []history.Partition) ([]history.Position, error) {
	return cl.list(partitions, wire.EarliestTime)
}

// Latest returns the end of each partition, in order: the last stable offset
// for a client that reads committed records.
func (cl *Client) Latest(partitions []history.Partition) ([]history.Position, error) {
	return cl.list(partitions, wire.LatestTime)
}

func (cl *Client) list(partitions []history.Partition, timestamp int64) ([]history.Position, error) {
	cl.cluster.mu.Lock()
	defer cl.cluster.mu.Unlock()
	if err := cl.findLeaders(); err != nil {
		return nil, err
	}
	asked := &cl.offsets.asked
	for node := range asked {
		asked[node] = asked[node][:0]
	}
	positions := make([]history.Position, len(partitions))
	for i, p := range partitions {
		node, err := cl.leaderOf(p)
		if err != nil {
			return nil, err
		}
		positions[i].Partition, asked[node] = p, append(asked[node], i)
	}
	for node, indexes := range asked {
		if len(indexes) > 0 {
			if err := cl.listAt(int32(node), timestamp, positions, indexes); err != nil {
				return nil, err
			}
		}
	}
	return positions, nil
}

// listAt fills in the positions at indexes from one broker.
func (cl *Client) listAt(node int32, timestamp int64, positions []history.Position, indexes []int) error {
	if timestamp == wire.LatestTime && !cl.cluster.visited.Load() {
		// The broker has told the producer where each log ends.
		for _, i := range indexes {
			positions[i].Offset = visibleEnd(cl.cluster.producer.Topics.Log(positions[i].Partition), cl.isolation)
		}
		cl.requests++
		return nil
	}
	req, resp := &cl.offsets.list, &cl.offsets.listed
	*req = kmsg.ListOffsetsRequest{Version: 2, ReplicaID: wire.ConsumerReplica, IsolationLevel: cl.isolation, Topics: req.Topics[:0]}
	var t *kmsg.ListOffsetsRequestTopic
	for _, i := range indexes {
		p := positions[i]
		if t == nil || t.Topic != p.Topic {
			t = extend(&req.Topics)
			t.Topic, t.Partitions = p.Topic, t.Partitions[:0]
		}
		t.Partitions = append(t.Partitions, kmsg.ListOffsetsRequestTopicPartition{Partition: p.Index, Timestamp: timestamp})
	}
	if err := cl.send(node, req, resp); err != nil {
		return err
	}
	var asked finder
	for _, t := range resp.Topics {
		for _, answer := range t.Partitions {
			p := history.Partition{Topic: t.Topic, Index: answer.Partition}
			if err := asked.setOffset(positions, p, answer.Offset, answer.ErrorCode); err != nil {
				return err
			}
		}
	}
	return nil
}

// Committed returns, in order, the group's positions for the partitions that have one.
func (cl *Client) Committed(partitions []history.Partition) ([]history.Position, error) {
	if len(partitions) == 0 {
		return nil, nil
	}
	cl.cluster.mu.Lock()
	defer cl.cluster.mu.Unlock()
	var resp kmsg.OffsetFetchResponse
	req := kmsg.OffsetFetchRequest{Version: 2, Group: cl.group}
	positions := make([]history.Position, len(partitions))
	var t *kmsg.OffsetFetchRequestTopic
	for i, p := range partitions {
		if t == nil || t.Topic != p.Topic {
			t = extend(&req.Topics)
		}
		t.Topic, t.Partitions = p.Topic, append(t.Partitions, p.Index)
		positions[i] = history.Position{Partition: p, Offset: noOffset}
	}
	if err := cl.sendToCoordinator(&req, &resp); err != nil {
		return nil, err
	}
	if err := kerr.ErrorForCode(resp.ErrorCode); err != nil && resp.ErrorCode != kerr.GroupIDNotFound.Code {
		return nil, failure("group "+cl.group, err)
	}
	var asked finder
	for _, t := range resp.Topics {
		for _, answer := range t.Partitions {
			p := history.Partition{Topic: t.Topic, Index: answer.Partition}
			if err := asked.setOffset(positions, p, answer.Offset, answer.ErrorCode); err != nil {
				return nil, err
			}
		}
	}
	positions = slices.DeleteFunc(positions, func(p history.Position) bool { return p.Offset < 0 })
	if len(positions) == 0 {
		return nil, nil
	}
	return positions, nil
}

// Commit stores positions for the group, which must have no members.
func (cl *Client) Commit(positions []history.Position) error {
	if len(positions) == 0 {
		return nil
	}
	cl.cluster.mu.Lock()
	defer cl.cluster.mu.Unlock()
	req, resp := &cl.offsets.commit, &cl.offsets.committed
	req.Version, req.Group, req.Generation, req.RetentionTimeMillis = 2, cl.group, noGeneration, -1
	setCommitted(req, positions)
	if err := cl.sendToCoordinator(req, resp); err != nil {
		return err
	}
	return commitError(resp)
}

func setCommitted(req *kmsg.OffsetCommitRequest, positions []history.Position) {
	req.Topics = req.Topics[:0]
	var t *kmsg.OffsetCommitRequestTopic
	for _, p := range positions {
		if t == nil || t.Topic != p.Topic {
			t = extend(&req.Topics)
			t.Topic, t.Partitions = p.Topic, t.Partitions[:0]
		}
		t.Partitions = append(t.Partitions, kmsg.OffsetCommitRequestTopicPartition{Partition: p.Index, Offset: p.Offset, LeaderEpoch: -1})
	}
}

func commitError(resp *kmsg.OffsetCommitResponse) error {
	for _, t := range resp.Topics {
		for _, answer := range t.Partitions {
			if err := kerr.ErrorForCode(answer.ErrorCode); err != nil {
				return failure("committing "+history.Partition{Topic: t.Topic, Index: answer.Partition}.String(), err)
			}
		}
	}
	return nil
}
