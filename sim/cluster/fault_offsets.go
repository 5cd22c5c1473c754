package cluster

import (
	"fmt"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// expireOffsets makes the group forget its offsets for the partitions aimed at.
//
// Unlike Kafka since 2.1, it does not spare a group that has members. Their
// offsets cannot be deleted, so it commits "no offset" in a member's name, which
// fails with world.ErrUnavailable in the middle of a rebalance.
func (c *Cluster) expireOffsets(t target) error {
	if c.opts.Group == "" {
		return errNoGroup
	}
	if group := c.fake.GroupInfo(c.opts.Group); group != nil {
		var resp kmsg.OffsetCommitResponse
		req := kmsg.OffsetCommitRequest{Version: 9, Group: c.opts.Group, Generation: noGeneration}
		if len(group.Members) > 0 {
			req.MemberID, req.InstanceID, req.Generation = group.Members[0].MemberID, group.Members[0].InstanceID, group.Epoch
		}
		var none []history.Position
		for _, l := range t.logs {
			none = append(none, history.Position{Partition: l.Partition, Offset: noOffset})
		}
		setCommitted(&req, none)
		if err := c.send(c.fake.CoordinatorFor(c.opts.Group), &req, &resp); err != nil {
			return err
		}
		if err := commitError(&resp); err != nil {
			return fmt.Errorf("%w: %w", world.ErrUnavailable, err)
		}
	}
	c.observeOffsets()
	return nil
}

// observeOffsets records the offsets that the group has left.
func (c *Cluster) observeOffsets() {
	e := history.Event{Kind: history.Observe, Name: history.Kafka}
	if group := c.fake.GroupInfo(c.opts.Group); group != nil {
		for _, p := range c.Streams() {
			if commit, ok := group.Commits[p.Topic][p.Index]; ok && commit.Offset >= 0 {
				e.Positions = append(e.Positions, history.Position{Partition: p, Offset: commit.Offset})
			}
		}
	}
	c.opts.Record(e)
}
