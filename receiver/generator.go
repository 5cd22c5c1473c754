package receiver

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/world"
)

// generator is the state of Spark's BlockGenerator. Nothing in it outlives the
// executor. A full queue stops the cutting of blocks but not the fetcher, so
// the buffer then goes on growing.
type generator struct {
	buffer      block
	queue       []block
	inMemory    hold          // while either has records, or a block is being stored
	cutAll      bool          // the receiver has stopped, and its last block is in the queue
	flushed     bool          // and the queue is empty
	cleanBefore time.Duration // what the driver last asked to be cleaned from the WAL
	moved       world.Signal  // any field above, or stopping
	grown       world.Signal  // the buffer has a run to serialize
}

func (r *receiver) add(c chunk) {
	first := r.buffer.empty()
	r.buffer.add(c)
	if first {
		r.buffer.due = microbatch.NextTick(r.Now(), r.config.blockInterval)
		r.inMemory.set(r, true)
		r.moved.Notify()
	}
	if r.bufferHasRun() {
		r.grown.Notify()
	}
}

func (r *receiver) bufferHasRun() bool { return r.buffer.rawSize >= runSize }

// fullBuffer is the size at which the fetcher waits for the next cut. Spark has
// no such limit, but it keeps a block far below the 4 GiB that a frame can hold.
const fullBuffer = 256 << 20

func (r *receiver) bufferHasRoom() bool { return r.buffer.size < fullBuffer }

// cutBlocks is step 2. An empty buffer makes no block, so the timer sleeps through idle times.
func (r *receiver) cutBlocks() {
	filled := func() bool { return !r.buffer.empty() || r.stopping }
	hasRoom := func() bool { return len(r.queue) < r.config.blockQueueSize }
	hasRun := r.bufferHasRun
	for {
		r.moved.Await(filled)
		if r.buffer.empty() { // the receiver has stopped
			break
		}
		for r.Now() < r.buffer.due && r.grown.AwaitFor(r.buffer.due-r.Now(), hasRun) {
			r.serialize(&r.buffer)
		}
		cut := r.buffer
		r.buffer = block{}
		r.serialize(&cut)
		cut.ranges = joinRanges(cut.ranges)
		r.moved.Await(hasRoom)
		r.queue = append(r.queue, cut)
		r.inMemory.set(r, true)
		r.moved.Notify()
	}
	r.cutAll = true
	r.moved.Notify()
}

// serialize lets the fetcher add to b meanwhile, and the block before be written.
func (r *receiver) serialize(b *block) {
	raw := b.takeRaw()
	r.Offload(func() { b.serialized.add(raw, r.config.wal) })
}

// pushBlocks takes blocks through steps 3 to 5, one at a time. It is the only
// task that uses the WAL, so it also cleans that.
func (r *receiver) pushBlocks() {
	var (
		cleaned time.Duration
		failed  error
	)
	hasWork := func() bool { return len(r.queue) > 0 || r.cleanBefore > cleaned || r.cutAll }
	for {
		r.moved.Await(hasWork)
		switch {
		case r.cleanBefore > cleaned:
			cleaned = r.cleanBefore
			warn(r, "wal-failed", "the WAL was not cleaned", r.log.Clean(cleaned))
		case len(r.queue) > 0:
			b := r.queue[0]
			r.queue = slices.Delete(r.queue, 0, 1)
			r.moved.Notify()
			// A later block's offsets must never cover a block that failed.
			if failed == nil {
				failed = r.push(b)
			}
			if failed != nil {
				r.drop(b, failed)
			}
			r.inMemory.set(r, len(r.queue) > 0 || !r.buffer.empty())
		default:
			r.flushed = true
			r.moved.Notify()
			return
		}
	}
}
