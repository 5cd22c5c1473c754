package remote

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// faults are those of the cluster that touch nothing but the scenario's own
// topics and group, and that Kafka carries out when asked.
var faults = map[spec.Action]func(*Cluster, spec.Fault, []history.Partition) error{
	spec.DeleteRecords: (*Cluster).deleteRecords,
	spec.AddPartitions: (*Cluster).addPartitions,
	spec.ExpireOffsets: (*Cluster).expireOffsets,
}

// Check refuses a scenario with a fault that needs the embedded cluster.
func Check(s *spec.Scenario) error {
	for i, f := range s.Faults {
		if cluster.Handles(f.Do) && faults[f.Do] == nil {
			return s.Errorf(fmt.Sprintf("faults/%d/do", i),
				"the fault %s needs the embedded cluster, and cannot be done to a real one; remove it, or run without --brokers", f.Do)
		}
	}
	return nil
}

// Inject applies a fault now. None lasts, so there is never anything to heal.
func (c *Cluster) Inject(f spec.Fault) (heal func() error, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	aimedAt := slices.DeleteFunc(c.existing(), func(p history.Partition) bool {
		return f.Topic != "" && f.Topic != p.Topic || f.Partition != nil && *f.Partition != int(p.Index)
	})
	switch {
	case c.err != nil:
		return nil, c.err
	case faults[f.Do] == nil:
		return nil, errors.New("it needs the embedded cluster")
	case len(aimedAt) == 0:
		return nil, errors.New("there is no such partition at this time")
	}
	if c.err = faults[f.Do](c, f, aimedAt); c.err == nil {
		c.publish()
	}
	return nil, c.err
}

func (c *Cluster) deleteRecords(f spec.Fault, partitions []history.Partition) error {
	var below kadm.Offsets
	e := history.Event{Kind: history.Delete}
	for _, p := range partitions {
		l := c.producer.Topics.Log(p)
		c.starts[l.Stream] = max(c.starts[l.Stream], min(f.Below, l.End))
		below.AddOffset(c.link.Topic(p.Topic), p.Index, c.starts[l.Stream], -1)
		e.Positions = append(e.Positions, history.Position{Partition: p, Offset: c.starts[l.Stream]})
	}
	c.record(e)
	return c.link.Try(func(ctx context.Context) error {
		deleted, err := kadm.NewClient(c.link.Client).DeleteRecords(ctx, below)
		if err != nil {
			return err
		}
		return deleted.Error()
	})
}

func (c *Cluster) addPartitions(f spec.Fault, partitions []history.Partition) error {
	t, err := c.producer.Topics.Named(partitions[0].Topic)
	if err != nil || f.To <= len(t.Logs) {
		return err
	}
	err = c.link.Try(func(ctx context.Context) error {
		grown, err := kadm.NewClient(c.link.Client).UpdatePartitions(ctx, f.To, c.link.Topic(t.Name))
		if err != nil {
			return err
		}
		return grown.Error()
	})
	if err != nil {
		return err
	}
	first := t.Logs[0].Stream
	if err := c.awaitPartitions(c.Streams()[first : first+f.To]); err != nil {
		return err
	}
	return c.producer.Grow(t, f.To)
}

func (c *Cluster) expireOffsets(_ spec.Fault, partitions []history.Partition) error {
	var expired kadm.TopicsSet
	for _, p := range partitions {
		expired.Add(c.link.Topic(p.Topic), p.Index)
	}
	err := c.link.Try(func(ctx context.Context) error {
		deleted, err := kadm.NewClient(c.link.Client).DeleteOffsets(ctx, c.config.Group, expired)
		if errors.Is(err, kerr.GroupIDNotFound) {
			return nil
		} else if err != nil {
			return err
		}
		return deleted.Error()
	})
	if err != nil {
		return err
	}
	left, err := c.link.Committed(c.existing())
	if err == nil {
		c.record(history.Event{Kind: history.Observe, Name: history.Kafka, Positions: left})
	}
	return err
}
