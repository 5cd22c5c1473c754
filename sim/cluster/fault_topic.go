package cluster

import (
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
)

// deleteRecords stands for retention: it removes what is below an offset, or
// below the end if that is lower.
//
// Unlike Kafka's retention, it is exact rather than by segment, and does not
// stop at an open transaction.
func (c *Cluster) deleteRecords(t target) error {
	e := history.Event{Kind: history.Delete}
	for _, l := range t.logs {
		s := &c.streams[l.Stream]
		s.start.Store(max(s.start.Load(), min(t.Below, l.End)))
		if err := c.trim(l); err != nil {
			return err
		}
		e.Positions = append(e.Positions, history.Position{Partition: l.Partition, Offset: s.start.Load()})
	}
	c.opts.Record(e)
	return nil
}

// addPartitions grows the topic, unless it is that large already.
//
// Unlike Kafka's, the producer uses the new partitions at once.
func (c *Cluster) addPartitions(t target) error {
	have := len(t.topic.Logs)
	if t.To <= have {
		return nil
	}
	if t.To > cap(t.topic.Logs) {
		return fmt.Errorf("the scenario does not grow topic %q to %d partitions", t.topic.Name, t.To)
	}
	var resp kmsg.CreatePartitionsResponse
	req := kmsg.CreatePartitionsRequest{Topics: []kmsg.CreatePartitionsRequestTopic{{Topic: t.topic.Name, Count: int32(t.To)}}}
	if err := c.send(controller, &req, &resp); err != nil {
		return err
	}
	if err := kerr.ErrorForCode(resp.Topics[0].ErrorCode); err != nil {
		return err
	}
	if err := c.placeLeaders(t.topic.Logs[have:t.To]); err != nil {
		return err
	}
	c.err = c.producer.Grow(t.topic, t.To)
	return c.err
}

// recreateTopic deletes the topic, with the group's offsets for it, and creates
// it again with the same partitions and leaders.
//
// Unlike in Kafka, no time passes in between.
func (c *Cluster) recreateTopic(t target) error {
	if c.opts.Group == "" {
		return errNoGroup
	}
	if err := c.fake.DeleteTopic(t.topic.Name); err != nil {
		return err
	}
	for _, l := range t.logs {
		l.Restart()
		c.streams[l.Stream].start.Store(0)
		c.streams[l.Stream].gapEnd.Store(0)
	}
	if err := c.create(t.topic); err != nil {
		return err
	}
	c.opts.Record(history.Event{Kind: history.Recreate, Name: t.topic.Name})
	c.observeOffsets()
	return nil
}
