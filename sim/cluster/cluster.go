// Package cluster runs a scenario's Kafka: three kfake brokers, the traffic
// that is sent to them, the faults that befall them, and a synchronous client.
//
// It has no clock. The caller says what time it is with Advance, and decides
// when a fault starts and heals. The same calls give the same events.
package cluster

import (
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const (
	brokers = 3
	// home starts as the group's coordinator and, without Spread, as every leader.
	home int32 = 0
	// controller is the broker that kfake lets change topics.
	controller int32 = brokers - 1
)

// Options adjust a Cluster. Record and Payload are called with the Cluster
// locked, and must not call it.
type Options struct {
	// Record takes the events of the log and of the group's offsets, and sets their At.
	Record func(history.Event)
	// Group is the consumer group that faults aim at. Empty means that of the first Client.
	Group string
	// Spread deals the leaders out over the brokers. Otherwise they share one
	// with the coordinator, so that a look at all partitions is one request.
	Spread bool
	// Ahead lets small traffic reach the brokers before it is due, which saves
	// requests and changes nothing that a Client or Record sees. Outside clients
	// would see it. Faults of the scenario must come no sooner than their At.
	Ahead bool
	// Loopback also serves outside clients over TCP on 127.0.0.1.
	Loopback bool
	// Wrap wraps the broker's side of each outside client's connection. The
	// producer and Clients bypass it.
	Wrap func(node int32, conn net.Conn) net.Conn
	// Payload replaces each record's value, and its key unless that is nil. The
	// partition is chosen before. plain is the value that it would have had, with
	// its mark and padding, and lasts until the next call.
	Payload func(id history.ID, plain []byte) (key, value []byte, headers []kmsg.Header)
	// Timestamp stamps each record as it is sent. By default a record has the
	// time at which it is due, counted from New.
	Timestamp func() time.Time
}

// A Cluster is safe for concurrent use.
type Cluster struct {
	opts    Options
	fake    *kfake.Cluster
	brokers [brokers]broker
	// visited is set once an outside client has connected. Until then, only the
	// Cluster can have changed the logs.
	visited atomic.Bool

	mu       sync.Mutex
	err      error // why the cluster is of no further use
	producer *traffic.Producer
	streams  []stream // in step with producer.Logs
	layout   int      // changes with every fault and healing, and ends what Clients remember

	gaps            *gaps // nil unless the scenario compacts
	epochsCorrected sync.Once
}

// A stream is what faults have done to a partition.
type stream struct {
	start      atomic.Int64 // the earliest offset
	gapEnd     atomic.Int64 // the earliest that kfake has, if compaction made that higher
	leaderless atomic.Int32 // the faults that keep it so

	early []world.Record // what was sent ahead, by offset
}

var errClosed = errors.New("the cluster is closed")

// brokerConfigs keep kfake's own limits and timers out of a scenario.
var brokerConfigs = kfake.BrokerConfigs(map[string]string{
	"transaction.max.timeout.ms": strconv.Itoa(traffic.TransactionTimeoutMillis),
	"log.cleaner.backoff.ms":     strconv.Itoa(math.MaxInt32),
	"message.max.bytes":          strconv.Itoa(math.MaxInt32),
})

// New starts a cluster with the scenario's topics, still empty.
func New(s *spec.Scenario, opts Options) (*Cluster, error) {
	if opts.Record == nil {
		opts.Record = func(history.Event) {}
	}
	c := &Cluster{opts: opts, layout: 1}
	var err error
	c.producer, err = traffic.New(s, traffic.Options{Send: c.send, Record: opts.Record, Payload: opts.Payload, Timestamp: opts.Timestamp})
	if err != nil {
		return nil, err
	}
	if c.fake, err = kfake.NewCluster(kfake.NumBrokers(brokers), kfake.ListenFn(c.listener()), brokerConfigs); err != nil {
		return nil, fmt.Errorf("starting the brokers: %w", err)
	}
	c.streams = make([]stream, len(c.producer.Logs))
	if opts.Spread {
		for i := range c.producer.Logs {
			c.producer.Logs[i].Leader = int32(i % brokers)
		}
	}
	for i := range c.producer.Topics {
		if err := c.create(&c.producer.Topics[i]); err != nil {
			c.Close()
			return nil, err
		}
	}
	if slices.ContainsFunc(c.producer.Topics, func(t traffic.Topic) bool { return t.Compacted }) {
		c.hideGaps()
	}
	if opts.Group != "" {
		c.placeCoordinator(home)
	}
	if opts.Ahead {
		if err := c.sendAhead(s); err != nil {
			c.Close()
			return nil, fmt.Errorf("producing: %w", err)
		}
	}
	return c, nil
}

func (c *Cluster) create(t *traffic.Topic) error {
	if err := c.fake.CreateTopic(t.Name, int32(len(t.Logs)), nil); err != nil {
		return fmt.Errorf("creating topic %q: %w", t.Name, err)
	}
	return c.placeLeaders(t.Logs)
}

// placeLeaders puts each partition on the broker that its log names. Left to
// itself, kfake picks at random.
func (c *Cluster) placeLeaders(logs []traffic.Log) error {
	for i := range logs {
		if err := c.placeLeader(&logs[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Cluster) placeLeader(l *traffic.Log) error {
	if err := c.fake.MoveTopicPartition(l.Topic, l.Index, l.Leader); err != nil {
		return fmt.Errorf("placing the leader of %s: %w", l.Partition, err)
	}
	return nil
}

// placeCoordinator makes node the group's coordinator. kfake offers only to
// hash all groups anew.
func (c *Cluster) placeCoordinator(node int32) {
	for c.fake.CoordinatorFor(c.opts.Group) != node {
		c.fake.RehashCoordinators()
	}
}

// Close cuts every connection and stops the brokers, whose goroutines then end.
func (c *Cluster) Close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.err = errClosed
	c.fake.Close()
	for i := range c.brokers {
		c.brokers[i].hangUp()
	}
}

// Fake returns the brokers, for looking and for control functions. Changing
// their topics or leaders behind the Cluster's back breaks it. Until an outside
// client connects, a Client does not ask them what they have already answered.
func (c *Cluster) Fake() *kfake.Cluster { return c.fake }

// visibleEnd is where l ends for a client of that isolation level.
func visibleEnd(l *traffic.Log, isolation int8) int64 {
	if isolation != 0 {
		return l.Stable()
	}
	return l.End
}

// Streams lists, in order, every partition that can ever exist. An id's Stream indexes it.
func (c *Cluster) Streams() []history.Partition { return c.producer.Streams() }

// Advance produces everything that is due by now and not yet sent, whatever
// faults are in force. Traffic without a time is due just before 0. Traffic for
// a partition that a fault will add waits until it exists.
func (c *Cluster) Advance(now time.Duration) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.err == nil {
		c.err = c.producer.Advance(now)
	}
	return c.err
}

// NextArrival returns when the next unsent record or marker for any of the
// partitions (nil: all) is due. Adding partitions can change the answer.
func (c *Cluster) NextArrival(partitions []history.Partition) (time.Duration, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.producer.NextArrival(partitions)
}

// LastArrival is when the scenario's last record is due, and at least 0.
func (c *Cluster) LastArrival() time.Duration { return c.producer.LastArrival() }
