package direct

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// driverConsumer is the KafkaConsumer on the driver. It reads no records. It
// is there to find partitions, their ends and the group's commit.
type driverConsumer struct {
	w      world.World
	config *streamConfig

	open   bool
	member string
	// position is the consumer's own, which auto-commit commits. After each
	// tick it is the end of the log, whatever the batch took.
	position       positions
	lastAutoCommit time.Duration
	lastMetadata   time.Duration
}

// start joins the group and finds a position for every partition that seek lacks.
func (c *driverConsumer) start(seek positions) error {
	c.position = slices.Clone(seek)
	if c.config.subscribe && c.member == "" {
		// A driver that was killed is still a member, and holds up the rebalance.
		changed := c.w.NewSignal()
		c.member = c.w.Group().Join(history.Driver, c.config.sessionTimeout, changed.Notify)
		changed.Await(func() bool { return len(c.w.Group().Members()) == 1 })
	}
	partitions, err := c.config.partitions(c.w)
	if err == nil {
		err = c.assign(partitions)
	}
	c.open, c.lastMetadata = err == nil, c.w.Now()
	return err
}

func (c kafkaConfig) partitions(w world.World) ([]world.Partition, error) {
	if c.subscribe {
		return w.Kafka().Partitions()
	}
	return w.Kafka().Configured(), nil
}

// assign starts each new partition at the group's commit, else by
// auto.offset.reset. That position is stored nowhere yet.
func (c *driverConsumer) assign(partitions []world.Partition) error {
	committed, err := c.w.Kafka().Committed(c.position.lacking(partitions))
	if err != nil {
		return err
	}
	c.position.resume(c.w, history.Kafka, committed)
	c.lastAutoCommit = c.w.Now()
	return c.position.reset(c.w, c.config.reset, partitions)
}

// poll happens once a tick. Auto-commit has no timer: it can only fire here.
func (c *driverConsumer) poll() error {
	if c.config.subscribe && c.w.Now()-c.lastMetadata >= c.config.metadataAge {
		partitions, err := c.w.Kafka().Partitions()
		if err != nil {
			return err
		}
		c.lastMetadata = c.w.Now()
		if len(partitions) > len(c.position) {
			c.autoCommit() // before the rebalance
			return c.assign(partitions)
		}
	}
	if c.w.Now()-c.lastAutoCommit >= c.config.autoCommitInterval {
		c.autoCommit()
	}
	return nil
}

func (c *driverConsumer) seekToEnd() error {
	end, err := c.w.Kafka().Latest(c.position.partitions())
	if err == nil {
		c.position = end
	}
	return err
}

func (c *driverConsumer) autoCommit() {
	c.lastAutoCommit = c.w.Now()
	if c.config.autoCommit {
		c.commit(c.position)
	}
}

// commit is asynchronous: a failure is logged, and not retried.
func (c *driverConsumer) commit(offsets positions) {
	if err := c.w.Kafka().Commit(offsets); err != nil {
		c.w.Record(history.Event{Kind: history.Note, Name: "commit-failed", Detail: "a commit failed: " + err.Error()})
	}
}

// close auto-commits one last time, also when a batch has just failed.
func (c *driverConsumer) close() {
	if c.open {
		c.autoCommit()
	}
	if c.member != "" {
		c.w.Group().Leave(c.member)
	}
}
