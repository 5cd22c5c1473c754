package cluster

import (
	"errors"
	"fmt"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A Client is a consumer's synchronous view of the cluster. Each call makes
// one attempt and never waits. Its error wraps world.ErrUnavailable while a
// broker, leader, partition or coordinator that it needs is not there; any
// other error means that the harness is broken.
//
// A Client is not safe for concurrent use.
type Client struct {
	cluster   *Cluster
	group     string
	isolation int8
	requests  int64

	// What the brokers said, and the layout at which they said it.
	partitions               []history.Partition
	leaders                  []int32 // by stream
	coordinator              int32
	leadersAt, coordinatorAt int

	offsets offsetBuffers
	fetcher fetcher
	cursors []cursor // by stream
}

const noLeader = -1

// Client returns a client that commits for group without joining it.
func (c *Cluster) Client(group string, readCommitted bool) *Client {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.opts.Group == "" && c.err == nil {
		c.opts.Group = group
		c.layout++
		c.placeCoordinator(home)
	}
	cl := &Client{cluster: c, group: group, isolation: wire.Isolation(readCommitted)}
	cl.fetcher = fetcher{send: cl.send, replica: wire.ConsumerReplica, isolation: cl.isolation}
	return cl
}

// Requests counts the requests that the calls so far cost a consumer. That
// includes those whose answer the brokers had already given.
func (cl *Client) Requests() int64 { return cl.requests }

// Partitions lists the partitions of the scenario's topics, in order.
func (cl *Client) Partitions() ([]history.Partition, error) {
	cl.cluster.mu.Lock()
	defer cl.cluster.mu.Unlock()
	if err := cl.findLeaders(); err != nil {
		return nil, err
	}
	return slices.Clone(cl.partitions), nil
}

// send shares the cluster's connections, but only where a consumer could connect.
func (cl *Client) send(node int32, req kmsg.Request, resp kmsg.Response) error {
	if err := cl.reach(node); err != nil {
		return err
	}
	cl.requests++
	return cl.cluster.send(node, req, resp)
}

func (cl *Client) reach(node int32) error {
	if cl.cluster.brokers[node].blocked() {
		return fmt.Errorf("%w: no connection to broker %d", world.ErrUnavailable, node)
	}
	return nil
}

func (cl *Client) anyBroker() (int32, error) {
	if cl.cluster.err != nil {
		return 0, cl.cluster.err
	}
	for node := range int32(brokers) {
		if !cl.cluster.brokers[node].blocked() {
			return node, nil
		}
	}
	return 0, fmt.Errorf("%w: no connection to any broker", world.ErrUnavailable)
}

// findLeaders asks for metadata if the layout has changed.
func (cl *Client) findLeaders() error {
	node, err := cl.anyBroker()
	if err != nil || cl.leadersAt == cl.cluster.layout {
		return err
	}
	var resp kmsg.MetadataResponse
	req := kmsg.MetadataRequest{Version: 1}
	for _, t := range cl.cluster.producer.Topics {
		req.Topics = append(req.Topics, kmsg.MetadataRequestTopic{Topic: new(t.Name)})
	}
	if err := cl.send(node, &req, &resp); err != nil {
		return err
	}
	cl.partitions, cl.leaders = cl.partitions[:0], slices.Repeat([]int32{noLeader}, len(cl.cluster.streams))
	for i, t := range resp.Topics {
		name := *req.Topics[i].Topic
		if err := kerr.ErrorForCode(t.ErrorCode); err != nil {
			return failure("topic "+name, err)
		}
		for index := range int32(len(t.Partitions)) {
			cl.partitions = append(cl.partitions, history.Partition{Topic: name, Index: index})
		}
		for _, p := range t.Partitions {
			if l := cl.cluster.producer.Topics.Log(history.Partition{Topic: name, Index: p.Partition}); l != nil && p.ErrorCode == 0 {
				cl.leaders[l.Stream] = p.Leader
			}
		}
	}
	cl.leadersAt = cl.cluster.layout
	return nil
}

// leaderOf returns a leader that can be reached. It follows findLeaders.
func (cl *Client) leaderOf(p history.Partition) (int32, error) {
	l := cl.cluster.producer.Topics.Log(p)
	switch {
	case l == nil:
		return 0, fmt.Errorf("%w: there is no partition %s", world.ErrUnavailable, p)
	case cl.leaders[l.Stream] == noLeader:
		return 0, fmt.Errorf("%w: %s has no leader", world.ErrUnavailable, p)
	}
	return cl.leaders[l.Stream], cl.reach(cl.leaders[l.Stream])
}

func (cl *Client) sendToCoordinator(req kmsg.Request, resp kmsg.Response) error {
	node, err := cl.anyBroker()
	if err != nil {
		return err
	}
	if cl.coordinatorAt != cl.cluster.layout {
		if cl.coordinator, err = wire.Send(cl.send).Coordinator(node, wire.GroupCoordinator, cl.group); err != nil {
			return failure("group "+cl.group, err)
		}
		cl.coordinatorAt = cl.cluster.layout
	}
	return cl.send(cl.coordinator, req, resp)
}

// failure describes a broker's error, as ErrUnavailable if waiting may cure it.
func failure(subject string, err error) error {
	if kerr.IsRetriable(err) {
		return fmt.Errorf("%w: %s: %w", world.ErrUnavailable, subject, err)
	}
	return fmt.Errorf("%s: %w", subject, err)
}

// A finder matches the partitions of an answer with those that were asked for.
// It is quick while they come in the same order.
type finder struct{ next int }

// find returns the index, below n, that matches.
func (f *finder) find(n int, matches func(i int) bool) (int, error) {
	for range n {
		i := f.next % n
		f.next++
		if matches(i) {
			return i, nil
		}
	}
	return 0, errors.New("the broker answered for a partition that was not asked for")
}

// setOffset fills in the offset that a broker answered for p, unless code is an error.
func (f *finder) setOffset(positions []history.Position, p history.Partition, offset int64, code int16) error {
	if err := kerr.ErrorForCode(code); err != nil {
		return failure(p.String(), err)
	}
	i, err := f.find(len(positions), func(i int) bool { return positions[i].Partition == p })
	if err == nil {
		positions[i].Offset = offset
	}
	return err
}

// extend lengthens s by one element, which may hold an earlier request's
// slices for reuse.
func extend[T any](s *[]T) *T {
	*s = slices.Grow(*s, 1)[:len(*s)+1]
	return &(*s)[len(*s)-1]
}
