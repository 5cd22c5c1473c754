package receiver

import (
	"errors"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

var (
	errLogClosed  = errors.New("the block log is closed")
	errLogTimeout = errors.New("timed out waiting for the block log")
)

// A tracker is Spark's ReceivedBlockTracker: the driver's ledger of blocks,
// which changes only once the change is in the block log, if there is one.
type tracker struct {
	ledger
	w      world.World
	config *settings

	log     *wal.Log   // nil without a checkpoint directory
	queue   []*request // for the task that writes the log; each stays until it is answered
	closed  bool
	changed world.Signal

	unallocated hold // while blocks wait
	// leftovers is set while the log has files of an earlier driver that this
	// one did not read. A later recovery would, so their blocks are not yet lost.
	leftovers hold
}

type request struct {
	entry
	answered, abandoned bool
	err                 error
}

func openTracker(w world.World, c *settings, recovered bool) (t *tracker, err error) {
	t = &tracker{w: w, config: c, changed: w.NewSignal()}
	if !c.hasBlockLog() {
		return t, nil
	}
	disk := w.Disk(world.BlockLogArea)
	if t.log, err = wal.Open(disk, c.blockLog); err != nil {
		return nil, err
	}
	if recovered {
		if err := t.replay(disk); err != nil {
			return nil, err
		}
	}
	t.leftovers.set(w, !recovered && c.recoversBlocks() && t.log.Inherited())
	w.Go(t.writeLog)
	return t, nil
}

// add makes a block wait for the next batch.
func (t *tracker) add(b *blockInfo) error {
	return t.change(entry{kind: addition, blocks: []*blockInfo{b}})
}

// allocate gives every waiting block to a tick's batch. If that cannot be
// logged they go on waiting. A past tick, as in recovery, keeps what it had.
func (t *tracker) allocate(tick time.Duration) {
	if tick > t.lastAllocated {
		err := t.change(entry{kind: allocation, time: tick, blocks: slices.Clone(t.waiting)})
		if len(t.waiting) > 0 {
			warn(t.w, "allocation-failed", "blocks were not given to a batch", err)
		}
	}
}

// cleanUp forgets the batches before a time, and deletes the log's files that
// end before it. If that fails, the next clean-up covers it.
func (t *tracker) cleanUp(before time.Duration) { _ = t.change(entry{kind: cleanUp, time: before}) }

// change logs an entry and applies it. A caller that stops waiting leaves an
// entry that only recovery will see.
func (t *tracker) change(e entry) error {
	if t.log == nil {
		t.enact(e)
		t.changed.Notify()
		return nil
	}
	if t.closed && t.config.batching {
		return errLogClosed
	}
	r := &request{entry: e}
	t.queue = append(t.queue, r)
	t.changed.Notify()
	answered := func() bool { return r.answered }
	if !t.config.batching {
		t.changed.Await(answered)
	} else if !t.changed.AwaitFor(t.config.batchingTimeout, answered) {
		r.abandoned = true
		return errLogTimeout
	}
	return r.err
}

// writeLog runs on the driver, so an entry is applied even if the receiver
// that asked for it dies meanwhile.
func (t *tracker) writeLog() {
	asked := func() bool { return len(t.queue) > 0 }
	for {
		t.changed.Await(asked)
		group := t.queue[:1]
		if t.config.batching {
			group = t.queue
		}
		frames := group[0].encode()
		for _, r := range group[1:] {
			frames = append(frames, r.encode()...)
		}
		_, err := t.log.Write(t.w.Now(), frames)
		for _, r := range group {
			if err == nil && !r.abandoned {
				t.enact(r.entry)
			}
			r.answered, r.err = true, err
		}
		t.queue = slices.Delete(t.queue, 0, len(group))
		t.changed.Notify()
	}
}

func (t *tracker) enact(e entry) {
	t.apply(e)
	t.unallocated.set(t.w, len(t.waiting) > 0)
	switch {
	case e.kind == addition:
		b, where := e.blocks[0], history.InMemory
		if b.inWAL() {
			where = history.InWAL
		}
		t.w.Record(history.Event{Kind: history.Block, Actor: receiverName(b.id.stream), Name: where, Ranges: b.ranges})
	case e.kind == cleanUp && t.log != nil:
		warn(t.w, "wal-failed", "the block log was not cleaned", t.log.Clean(e.time))
		if !t.log.Inherited() {
			t.leftovers.release()
		}
	}
}

// close ends the log's file. Without batching, the next change just starts another.
func (t *tracker) close() {
	t.closed = true
	if t.log != nil {
		t.changed.Await(func() bool { return len(t.queue) == 0 })
		warn(t.w, "wal-failed", "the block log was not closed", t.log.Close())
	}
}

func (t *tracker) awaitAllocated(timeout time.Duration) {
	t.changed.AwaitFor(timeout, func() bool { return len(t.waiting) == 0 })
}
