package receiver

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

const (
	fetchRecords = 10_000 // from each partition; stands for fetch.message.max.bytes
	fetchWait    = time.Minute
	fetchBackoff = 200 * time.Millisecond // refresh.leader.backoff.ms
)

var errNoReset = errors.New("auto.offset.reset is none")

// fetch is step 1. It ends when the assignment does, and what it has fetched
// but not yet put in the buffer is dropped.
func (r *receiver) fetch(a *assignment) {
	next := slices.Clone(a.consumed)
	hasRoom, held := r.bufferHasRoom, func() bool { return r.holds(a) }
	for {
		r.moved.Await(hasRoom)
		if !r.holds(a) {
			return
		}
		fetched, err := r.Kafka().FetchIf(held, next, fetchRecords, fetchWait)
		var outOfRange []world.Partition
		for n := range fetched {
			f := &fetched[n]
			if f.Err != nil {
				outOfRange = append(outOfRange, f.Partition)
				continue
			}
			i := indexOf(next, f.Partition)
			next[i].Offset = f.Next
			r.consume(a, &a.consumed[i], f)
		}
		if len(outOfRange) > 0 && r.holds(a) {
			err = r.jump(a, next, outOfRange)
		}
		if errors.Is(err, errNoReset) {
			r.stop(err)
		} else if err != nil {
			r.Sleep(fetchBackoff)
		}
	}
}

func (r *receiver) holds(a *assignment) bool { return r.assignment == a && !r.stopping }

// consume moves records into the buffer as fast as the rate limit allows.
func (r *receiver) consume(a *assignment, at *world.Position, f *world.Fetched) {
	var throttled hold
	records := f.Records
	for len(records) > 0 && r.holds(a) {
		now, rate := r.Now(), r.rate(a)
		if n := r.limiter.take(now, rate, len(records)); n > 0 {
			at.Offset = records[n-1].Offset + 1
			r.add(chunk{records: records[:n], from: f, last: n == len(records)})
			records = records[n:]
			continue
		}
		// Waking just before each block is cut fills the same blocks as waking for each record.
		throttled.set(r, true)
		beforeCut := microbatch.NextTick(now+1, r.config.blockInterval) - 1
		r.Sleep(r.limiter.wake(rate, len(records), beforeCut) - now)
	}
	throttled.release()
}

// rate is the receiver's limit in records a second, or 0 for none. The
// estimate of backpressure covers all receivers, which share it by partitions.
func (r *receiver) rate(a *assignment) int64 {
	wanted := r.config.InitialRate
	if estimate := r.source.Rate(); estimate > 0 {
		wanted = max(min(estimate, fastest)*int64(len(a.consumed))/int64(a.total), 1)
	}
	return capRate(wanted, r.config.maxRate)
}

// jump resets partitions whose offset is outside the log. Nothing fails, so
// the records that it passes over go unnoticed.
func (r *receiver) jump(a *assignment, next []world.Position, partitions []world.Partition) error {
	to, err := r.resetPositions(partitions)
	if err == nil && r.holds(a) {
		move(next, to)
		move(a.consumed, to)
		r.recordResume(r.config.reset, to)
	}
	return err
}

// resetPositions applies auto.offset.reset.
func (r *receiver) resetPositions(partitions []world.Partition) ([]world.Position, error) {
	switch {
	case len(partitions) == 0:
		return nil, nil
	case r.config.reset == history.FromEarliest:
		return r.Kafka().Earliest(partitions)
	case r.config.reset == history.FromLatest:
		return r.Kafka().Latest(partitions)
	}
	return nil, fmt.Errorf("%v has no valid offset, and %w", partitions[0], errNoReset)
}
