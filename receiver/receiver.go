package receiver

import (
	"strconv"

	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A receiver is one launch of a receiver, on one executor. It has four tasks:
// the one in run, which follows the group and commits on the timer; a
// fetcher; and the two of the block generator.
type receiver struct {
	world.World
	source   *source
	config   *settings
	stream   int
	name     string
	executor int
	changed  world.Signal // membersChanged or stopping

	member         string
	membersChanged bool
	awaitsExpiry   hold        // while the group has a dead member, whose share nobody reads
	assignment     *assignment // nil while it holds no partitions
	limiter        limiter

	generator
	log *wal.Log // nil without the WAL

	// stopping also means that the ZooKeeper client of step 5 is closed.
	stopping bool
	failure  error
}

func receiverName(stream int) string { return "receiver-" + strconv.Itoa(stream+1) }

func newReceiver(s *source, stream, executor int) *receiver {
	return &receiver{World: s.World, source: s, config: s.config, stream: stream, name: receiverName(stream),
		executor: executor, changed: s.NewSignal(), limiter: limiter{next: s.Now()}, generator: generator{moved: s.NewSignal(), grown: s.NewSignal()}}
}

// run receives until it is stopped or fails. It leaves ZooKeeper first and
// stores its last blocks afterwards, so with the WAL those stay uncommitted.
func (r *receiver) run() (err error) {
	r.join() // first, or on a slow disk another receiver would begin with this one's share
	if r.config.wal {
		options := r.config.dataLog
		options.Prefix = r.name + "."
		if r.log, err = wal.Open(r.Disk(world.WALArea), options); err != nil {
			r.Group().Leave(r.member)
			return err
		}
	}
	r.Go(r.cutBlocks)
	r.Go(r.pushBlocks)
	r.followGroup()

	r.moved.Await(func() bool { return r.flushed })
	if r.log != nil {
		warn(r, "wal-failed", "the WAL was not closed", r.log.Close())
	}
	return r.failure
}

// stop asks the receiver to end, because of err unless that is nil.
func (r *receiver) stop(err error) {
	r.stopping = true
	if r.failure == nil {
		r.failure = err
	}
	r.changed.Notify()
	r.moved.Notify()
}

// followGroup is the life of Kafka 0.8's consumer connector.
func (r *receiver) followGroup() {
	disturbed := func() bool { return r.membersChanged || r.stopping }
	nextCommit := r.Now() + r.config.commitInterval
	for !r.stopping {
		switch {
		case r.membersChanged:
			if err := r.rebalance(); err != nil {
				r.stop(err)
			}
		case !r.config.autoCommit:
			r.changed.Await(disturbed)
		case r.Now() < nextCommit:
			r.changed.AwaitFor(nextCommit-r.Now(), disturbed)
		default:
			r.commitConsumed(r.assignment)
			nextCommit += r.config.commitInterval
		}
	}
	r.release()
	r.awaitsExpiry.release()
	r.Group().Leave(r.member)
}
