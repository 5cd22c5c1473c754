package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/link"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Cluster is one scenario's topics on a Server. It has the methods of
// cluster.Cluster that a run needs, and is safe for concurrent use.
type Cluster struct {
	server *Server
	config link.Config
	link   *link.Link
	record func(history.Event)
	// logs are as the brokers have acknowledged them. Reading them never waits for a request.
	logs atomic.Pointer[map[history.Partition]extent]

	mu           sync.Mutex
	err          error // why nothing more can be produced
	producer     *traffic.Producer
	starts       []int64                // by stream
	transactions map[int64]*transaction // the open ones, by producer
	groups       int
}

type extent struct{ start, stable, end int64 }

// New creates the scenario's topics, still empty. record takes the events of
// the log and of the group's offsets, with the Cluster locked.
func (s *Server) New(ctx context.Context, scenario *spec.Scenario, record func(history.Event)) (_ *Cluster, err error) {
	if err := Check(scenario); err != nil {
		return nil, err
	}
	c := &Cluster{server: s, record: record, transactions: map[int64]*transaction{},
		config: link.Config{Options: s.options, Topics: scenario.TopicNames(), Prefix: s.newPrefix(), Patience: s.config.Timeout}}
	c.config.Group = c.group(1)
	if c.producer, err = traffic.New(scenario, traffic.Options{Send: c.send, Record: record}); err != nil {
		return nil, err
	}
	c.starts = make([]int64, len(c.producer.Logs))
	if c.link, err = link.New(ctx, c.config); err != nil {
		return nil, err
	}
	for _, t := range c.producer.Topics {
		err = cmp.Or(err, context.Cause(ctx))
		if err == nil {
			err = c.create(t)
		}
	}
	if err == nil {
		err = c.awaitPartitions(c.existing())
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	c.publish()
	return c, nil
}

// create outlasts an interrupt, or the topic could appear after the clean-up.
func (c *Cluster) create(t traffic.Topic) error {
	const brokersDefault = -1
	s, name, unsure := c.server, c.link.Topic(t.Name), false
	s.mark(s.topics, name, true)
	err := s.admin.Try(func(ctx context.Context) error {
		_, err := kadm.NewClient(s.admin.Client).CreateTopic(ctx, int32(len(t.Logs)), brokersDefault, nil, name)
		switch refusal, refused := errors.AsType[*kerr.Error](err); {
		case unsure && refusal == kerr.TopicAlreadyExists: // by an attempt whose answer was lost
			return nil
		case !unsure && refused && !refusal.Retriable:
			s.mark(s.topics, name, false)
		}
		unsure = true
		return err
	})
	if err != nil {
		return fmt.Errorf("creating topic %s: %w", name, err)
	}
	return nil
}

func (c *Cluster) existing() (partitions []history.Partition) {
	for _, t := range c.producer.Topics {
		for i := range t.Logs {
			partitions = append(partitions, t.Logs[i].Partition)
		}
	}
	return partitions
}

// awaitPartitions returns once each has a leader that serves it.
func (c *Cluster) awaitPartitions(partitions []history.Partition) error {
	if _, err := c.link.Latest(partitions); err != nil {
		return fmt.Errorf("waiting for new partitions: %w", err)
	}
	return nil
}

func (c *Cluster) publish() {
	logs := map[history.Partition]extent{}
	for _, t := range c.producer.Topics {
		for i := range t.Logs {
			l := &t.Logs[i]
			logs[l.Partition] = extent{c.starts[l.Stream], l.Stable(), l.End}
		}
	}
	c.logs.Store(&logs)
}

// Close removes the topics and groups, or leaves that to the Server's Close.
func (c *Cluster) Close() {
	c.link.Close()
	ctx, cancel := context.WithTimeout(context.Background(), c.config.Patience/5)
	defer cancel()
	_ = c.server.remove(ctx, c.config.Prefix)
}

// group cannot clash with a transaction's name, and may with a topic's.
func (c *Cluster) group(n int) string { return c.config.Prefix + "group-" + strconv.Itoa(n) }

// Reach tells how to connect without a group.
func (c *Cluster) Reach() link.Config { return c.config }

// Consumer tells how to connect as a new group. Faults aim at the first.
func (c *Cluster) Consumer(readCommitted bool) link.Config {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.groups++
	config := c.config
	config.Group, config.ReadCommitted = c.group(c.groups), readCommitted
	config.Readable = func(from []history.Position) bool {
		logs := *c.logs.Load()
		return slices.ContainsFunc(from, func(p history.Position) bool {
			l, exists := logs[p.Partition]
			return !exists || p.Offset < max(l.start, l.stable) || p.Offset > l.end || p.Offset < l.end && !readCommitted
		})
	}
	c.server.mark(c.server.groups, config.Group, true)
	return config
}

// Streams lists, in order, every partition that can ever exist.
func (c *Cluster) Streams() []history.Partition { return c.producer.Streams() }

// Advance produces everything that is due by now and not yet sent.
func (c *Cluster) Advance(now time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err != nil {
		return c.err
	}
	next, more := c.producer.NextArrival(nil)
	c.err = c.producer.Advance(now)
	if c.err == nil && more && next <= now {
		c.publish()
	}
	return c.err
}

// NextArrival returns when the next unsent record or marker for any of the partitions (nil: all) is due.
func (c *Cluster) NextArrival(partitions []history.Partition) (time.Duration, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.producer.NextArrival(partitions)
}

// LastArrival is when the scenario's last record is due, and at least 0.
func (c *Cluster) LastArrival() time.Duration { return c.producer.LastArrival() }
