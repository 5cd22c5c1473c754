package cluster

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A target is a fault with its topic and partitions looked up.
type target struct {
	spec.Fault
	topic *traffic.Topic // the one that it names, or the first
	logs  []*traffic.Log // the partition that it names, or those of its topic, or all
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
// Without a topic, broker-down aims at the first, and move-leader and
// expire-offsets at all.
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
			c.layout++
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
	if traffic.Reshapes(f.Do) && c.producer.Ahead() {
		return nil, errors.New("the scenario does not have it this early, and later traffic was already sent")
	}
	topic, err := c.producer.Topics.Named(f.Topic)
	if err != nil {
		return nil, err
	}
	if f.Topic == "" && len(c.producer.Topics) > 1 && needsTopic(f) {
		return nil, errors.New("the scenario has several topics, and the fault names none")
	}
	if fields, _, _ := f.Do.Syntax(); f.Partition != nil && !slices.Contains(fields, "partition") {
		return nil, errors.New("it cannot aim at one partition")
	}
	t := target{Fault: f, topic: topic}
	for i := range c.producer.Logs {
		l := c.producer.Topics.Log(c.producer.Logs[i].Partition)
		if l != nil && (f.Topic == "" || f.Topic == l.Topic) && (f.Partition == nil || *f.Partition == int(l.Index)) {
			t.logs = append(t.logs, l)
		}
	}
	if len(t.logs) == 0 {
		return nil, fmt.Errorf("topic %q has no partition %d at this time", topic.Name, *f.Partition)
	}
	c.layout++
	return faults[f.Do](c, t)
}

func needsTopic(f spec.Fault) bool {
	return f.Partition != nil || slices.Contains([]spec.Action{spec.DeleteRecords, spec.AddPartitions, spec.RecreateTopic, spec.Compact}, f.Do)
}
