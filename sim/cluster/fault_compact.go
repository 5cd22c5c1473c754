package cluster

import (
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/history"
)

// compact leaves the last record of each key in every partition of the topic,
// and drops aborted records. Kafka refuses records without a key on such a
// topic, so the producer gives each one a key of its own, and they all stay.
//
// Unlike Kafka, it has no active segment to spare, and does not stop at an open
// transaction. kfake neither cleans a partition's last batch nor looks at its
// keys, so an empty batch is sent to be the last.
func (c *Cluster) compact(t target) error {
	if !t.topic.Compacted {
		return fmt.Errorf("the scenario does not compact topic %q", t.topic.Name)
	}
	before, err := c.readIDs(t.topic)
	if err != nil {
		return err
	}
	if err := c.producer.SendEmptyBatches(t.topic); err != nil {
		return err
	}
	if err := c.setCleanupPolicy(t.topic, "compact"); err != nil {
		return err
	}
	// No consumer may look between kfake's moving the starts and their correction.
	defer c.fake.Fault(notLeader(t.topic.Name, nil)).Remove()
	c.gaps.names.Store(c.fake.TopicInfo(t.topic.Name).TopicID, t.topic.Name)
	c.fake.Compact()
	for _, l := range t.logs {
		if err := c.trim(l); err != nil {
			return err
		}
	}
	if err := c.setCleanupPolicy(t.topic, "delete"); err != nil {
		return err
	}
	after, err := c.readIDs(t.topic)
	if err != nil {
		return err
	}
	c.opts.Record(history.Event{Kind: history.Compact, IDs: without(before, after)})
	return nil
}

func (c *Cluster) setCleanupPolicy(t *traffic.Topic, policy string) error {
	var resp kmsg.IncrementalAlterConfigsResponse
	req := kmsg.IncrementalAlterConfigsRequest{Resources: []kmsg.IncrementalAlterConfigsRequestResource{{
		ResourceType: kmsg.ConfigResourceTypeTopic, ResourceName: t.Name,
		Configs: []kmsg.IncrementalAlterConfigsRequestResourceConfig{{Name: "cleanup.policy", Value: &policy}},
	}}}
	if err := c.send(home, &req, &resp); err != nil {
		return err
	}
	return kerr.ErrorForCode(resp.Resources[0].ErrorCode)
}

// readIDs returns the ids of the records that the brokers hold for t, ascending.
func (c *Cluster) readIDs(t *traffic.Topic) (ids []history.Span, err error) {
	f := fetcher{send: c.send, replica: debugReplica}
	for i := range t.Logs {
		l := &t.Logs[i]
		for next := c.streams[l.Stream].start.Load(); next < l.End; {
			f.add(history.Position{Partition: l.Partition, Offset: next}, l.Leader, 0, l.Largest)
			fetched, err := f.fetch()
			if err != nil {
				return nil, err
			}
			if len(fetched) == 0 || fetched[0].Err != nil {
				return nil, fmt.Errorf("%s cannot be read back at offset %d", l.Partition, next)
			}
			for _, r := range fetched[0].Records {
				ids = history.AppendID(ids, l.IDAt(r.Offset))
			}
			next = fetched[0].Next
		}
	}
	return ids, nil
}

// without returns all less its subset some. Both ascend.
func without(all, some []history.Span) (rest []history.Span) {
	for _, span := range all {
		for ; len(some) > 0 && some[0].From < span.Until; some = some[1:] {
			if span.From < some[0].From {
				rest = append(rest, history.Span{From: span.From, Until: some[0].From})
			}
			span.From = some[0].Until
		}
		if span.From < span.Until {
			rest = append(rest, span)
		}
	}
	return rest
}
