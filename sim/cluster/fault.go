package cluster

import (
	"errors"
	"fmt"
	"sync"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A target is a fault with its topic and partitions looked up.
type target struct {
	spec.Fault
	topic *traffic.Topic
	logs  []traffic.Log // the partition that it names, or all
}

// faults run with the Cluster locked, and so does the undo of one that lasts.
var faults = map[spec.Action]func(*Cluster, target) (undo func(), err error){
	spec.BrokerDown:      (*Cluster).brokerDown,
	spec.CutNetwork:      (*Cluster).cutNetwork,
	spec.MoveLeader:      (*Cluster).moveLeader,
	spec.MoveCoordinator: (*Cluster).moveCoordinator,
	spec.DeleteRecords:   instant((*Cluster).deleteRecords),
	spec.AddPartitions:   instant((*Cluster).addPartitions),
	spec.RecreateTopic:   instant((*Cluster).recreateTopic),
	spec.Compact:         instant((*Cluster).compact),
	spec.ExpireOffsets:   instant((*Cluster).expireOffsets),
}

func instant(apply func(*Cluster, target) error) func(*Cluster, target) (func(), error) {
	return func(c *Cluster, t target) (func(), error) { return nil, apply(c, t) }
}

var errNoGroup = errors.New("the cluster has not been told the consumer's group")

// Handles reports whether a is a fault of the cluster, rather than of the consumer.
func Handles(a spec.Action) bool { return faults[a] != nil }

// Inject applies a fault now, which is the time of the last Advance. For one
// that lasts it returns heal, which ends it and no other. It records what
// happens to the log and to the group's offsets, but not the fault itself.
//
// A fault without a topic aims at the first.
func (c *Cluster) Inject(f spec.Fault) (heal func() error, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	undo, err := c.inject(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Do, err)
	}
	if undo == nil {
		return nil, nil
	}
	undo = sync.OnceFunc(undo)
	return func() error {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.err == nil {
			undo()
		}
		return c.err
	}, nil
}

func (c *Cluster) inject(f spec.Fault) (undo func(), err error) {
	if c.err != nil {
		return nil, c.err
	}
	if !Handles(f.Do) {
		return nil, errors.New("not a fault of the cluster")
	}
	topic, err := c.producer.Topics.Named(f.Topic)
	if err != nil {
		return nil, err
	}
	t := target{f, topic, topic.Logs}
	if p := f.Partition; p != nil {
		if *p < 0 || *p >= len(topic.Logs) {
			return nil, fmt.Errorf("topic %q has no partition %d at this time", topic.Name, *p)
		}
		t.logs = topic.Logs[*p : *p+1]
	}
	return faults[f.Do](c, t)
}
