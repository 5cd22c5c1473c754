package direct

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/world"
)

// commitAsync only queues the ranges. The next tick sends them.
func (s *source) commitAsync(ranges []world.Range) error {
	for _, p := range ends(ranges) {
		if queued, ok := s.commitQueue.get(p.Partition); !ok || queued < p.Offset {
			s.commitQueue.set(p)
		}
	}
	return nil
}

// saveOffsets writes the ranges' ends to the offset store, after their output.
func (s *source) saveOffsets(ranges []world.Range) error {
	until := ends(ranges)
	if slices.Equal(until, s.stored) {
		return nil
	}
	return s.Step(spec.StepCommit, func() error {
		err := s.Store(history.Store).Save(until)
		if err == nil {
			s.stored = until
		}
		return err
	})
}

// commitWithRows makes a batch's rows and its ranges durable in one
// transaction, which refuses a range that repeats or skips anything.
func (s *source) commitWithRows(rows world.Transaction, ranges []world.Range) error {
	until := ends(ranges)
	if slices.Equal(until, s.stored) && slices.Equal(until, starts(ranges)) {
		rows.Rollback()
		return nil
	}
	advances := make([]store.Advance, len(ranges))
	for i, r := range ranges {
		began, _ := s.began.get(r.Partition)
		advances[i] = store.Advance{Range: r, First: r.From == began}
	}
	err := rows.Commit(advances)
	if err == nil {
		s.stored = until
	}
	return err
}
