package cluster

import (
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// moveLeader hands each partition aimed at to the next broker, after an
// election that lasts until it is healed if the fault has a For.
//
// Unlike in Kafka, the new leader always has the whole log, and takes the
// producer's records during the election.
func (c *Cluster) moveLeader(t target) (undo func(), err error) {
	c.epochsCorrected.Do(c.correctEpochs)
	if t.For > 0 {
		undo = c.holdElection(t)
	}
	for _, l := range t.logs {
		l.Leader = c.successor(l.Leader)
		if err := c.placeLeader(l); err != nil {
			return nil, err
		}
	}
	return undo, nil
}

func (c *Cluster) holdElection(t target) (undo func()) {
	var refusals []kfake.Fault
	for _, l := range t.logs {
		c.streams[l.Stream].leaderless.Add(1)
		partitions := []int32{l.Index}
		refusals = append(refusals, notLeader(l.Topic, partitions), kfake.Fault{
			Keys: []kmsg.Key{kmsg.Metadata}, Err: kerr.LeaderNotAvailable, Topic: l.Topic, Partitions: partitions, Count: -1,
		})
	}
	election := c.fake.Fault(refusals...)
	return func() {
		election.Remove()
		for _, l := range t.logs {
			c.streams[l.Stream].leaderless.Add(-1)
		}
	}
}

// notLeader turns consumers away from some partitions of a topic, or from all.
func notLeader(topic string, partitions []int32) kfake.Fault {
	return kfake.Fault{
		Keys: []kmsg.Key{kmsg.Fetch, kmsg.ListOffsets, kmsg.OffsetForLeaderEpoch}, Err: kerr.NotLeaderForPartition,
		Topic: topic, Partitions: partitions, Count: -1, When: fromConsumer,
	}
}

// correctEpochs makes every epoch end at the high watermark, which is true of
// a log that is never truncated. kfake knows no end for an old epoch until
// something is produced in a newer one, and clients take that for data loss.
func (c *Cluster) correctEpochs() {
	c.fake.ControlKey(kmsg.OffsetForLeaderEpoch.Int16(), func(req kmsg.Request) (kmsg.Response, error, bool) {
		for _, t := range req.(*kmsg.OffsetForLeaderEpochRequest).Topics {
			for i := range t.Partitions {
				if info := c.fake.PartitionInfo(t.Topic, t.Partitions[i].Partition); info != nil {
					t.Partitions[i].LeaderEpoch = info.Epoch
				}
			}
		}
		return nil, nil, false
	})
}

// moveCoordinator hands the group to the next broker, which serves it only
// once healed if the fault has a For.
//
// Unlike in Kafka, members' sessions keep running meanwhile, and other groups
// and transactions may move too.
func (c *Cluster) moveCoordinator(t target) (undo func(), err error) {
	if c.opts.Group == "" {
		return nil, errNoGroup
	}
	if t.For > 0 {
		undo = c.fake.Fault(kfake.Fault{
			Group: c.opts.Group, Err: kerr.CoordinatorNotAvailable, Count: -1, When: fromConsumer,
		}).Remove
	}
	c.placeCoordinator(c.successor(c.fake.CoordinatorFor(c.opts.Group)))
	return undo, nil
}

// fromConsumer is false for the requests with which other faults do their work.
func fromConsumer(req kmsg.Request) bool {
	switch req := req.(type) {
	case *kmsg.FetchRequest:
		return req.ReplicaID != debugReplica
	case *kmsg.OffsetCommitRequest:
		return len(req.Topics) == 0 || len(req.Topics[0].Partitions) == 0 || req.Topics[0].Partitions[0].Offset != noOffset
	}
	return true
}
