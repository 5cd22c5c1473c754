package receiver

import (
	"fmt"

	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// storeAttempts is how often a receiver with the WAL tries steps 3 and 4.
const storeAttempts = 4

// push is steps 3 to 5 for one block.
func (r *receiver) push(b block) error {
	for attempt := 1; ; attempt++ {
		info := &blockInfo{id: blockID{r.stream, b.due, attempt}, records: b.records, ranges: b.ranges}
		err := r.Step(spec.StepBlock, func() error {
			if err := r.store(info, b); err != nil {
				return err
			}
			return r.report(info, b)
		})
		if err == nil {
			break
		}
		if !r.config.wal || attempt == storeAttempts {
			return fmt.Errorf("a block was not stored: %w", err)
		}
	}
	if r.config.wal && !r.stopping {
		r.commitBlock(b.ranges)
	}
	return nil
}

// store is step 3: one copy in memory and one in the WAL, or two in memory.
func (r *receiver) store(info *blockInfo, b block) (err error) {
	copies := 2
	if r.config.wal {
		copies = 1
		err = r.Step(spec.StepWAL, func() (err error) {
			info.handle, err = r.logBlock(b.frame)
			return err
		})
	}
	r.RoundTrip()
	if err == nil {
		info.memory.put(b.payload(), r.source.executors, r.executor, copies)
	}
	return err
}

func (r *receiver) logBlock(frame [][]byte) (wal.Handle, error) {
	began := r.Now()
	handle, err := r.log.Write(began, frame...)
	if err == nil && r.Now()-began > r.config.storeTimeout {
		err = fmt.Errorf("the WAL took more than %s", spec.FormatDuration(r.config.storeTimeout))
	}
	return handle, err
}

// report is step 4. Until the driver has logged the block, its bytes in the
// WAL are an orphan that no recovery reads.
func (r *receiver) report(info *blockInfo, b block) error {
	r.RoundTrip()
	if err := r.source.tracker.add(info); err != nil {
		return fmt.Errorf("the driver did not log it: %w", err)
	}
	if r.config.wal && r.source.Recoverable() && r.config.dataLog.SurvivesKill() && r.config.blockLog.SurvivesKill() {
		for _, ids := range b.ids {
			r.Record(history.Event{Kind: history.Retain, IDs: ids})
		}
	}
	return nil
}

// drop gives up a block and stops the receiver. With the WAL, Kafka delivers
// the records again; without it, they already count as consumed.
func (r *receiver) drop(b block, cause error) {
	if !r.config.wal {
		r.Record(history.Event{Kind: history.Abandon, Actor: r.name, Name: history.NeverBatched, Ranges: b.ranges, Detail: cause.Error()})
	}
	r.stop(cause)
}
