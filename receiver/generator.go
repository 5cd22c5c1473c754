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
}

func (r *receiver) add(c chunk) {
	r.buffer.add(c)
	if len(r.buffer.chunks) == 1 {
		r.buffer.due = microbatch.NextTick(r.Now(), r.config.blockInterval)
		r.inMemory.set(r, true)
		r.moved.Notify()
	}
}

// fullBuffer is the size at which the fetcher waits for the next cut. Spark has
// no such limit, but it keeps a block far below the 4 GiB that a frame can hold.
const fullBuffer = 256 << 20

func (r *receiver) bufferHasRoom() bool { return r.buffer.size < fullBuffer }

// cutBlocks is step 2. An empty buffer makes no block, so the timer sleeps through idle times.
func (r *receiver) cutBlocks() {
	filled := func() bool { return len(r.buffer.chunks) > 0 || r.stopping }
	hasRoom := func() bool { return len(r.queue) < r.config.blockQueueSize }
	for {
		r.moved.Await(filled)
		if len(r.buffer.chunks) == 0 { // the receiver has stopped
			break
		}
		r.Sleep(max(r.buffer.due-r.Now(), 0))
		cut := r.buffer
		r.buffer = block{}
		r.Offload(func() { cut.serialize(r.config.wal) }) // while the block before is being written
		r.moved.Await(hasRoom)
		r.queue = append(r.queue, cut)
		r.inMemory.set(r, true)
		r.moved.Notify()
	}
	r.cutAll = true
	r.moved.Notify()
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
			b.recycle()
			r.inMemory.set(r, len(r.queue) > 0 || len(r.buffer.chunks) > 0)
		default:
			r.flushed = true
			r.moved.Notify()
			return
		}
	}
}
