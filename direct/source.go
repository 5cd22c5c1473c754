package direct

import (
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// source is DirectKafkaInputDStream, with the job's own handling of offsets.
type source struct {
	*microbatch.Stream
	config   *streamConfig
	consumer driverConsumer
	state

	began  positions // where this life began on each partition
	stored positions // what the offset store is known to hold
}

// Start takes each position from the first that has one of: the checkpoint,
// the job's offset store, given offsets, the group's commit, auto.offset.reset.
func (s *source) Start(recovered *microbatch.Checkpoint) error {
	if recovered != nil {
		if err := s.decode(recovered.Source); err != nil {
			return err
		}
		s.began.resume(s, history.Checkpoint, s.restartPosition(recovered))
		return nil // the consumer starts with the first batch that is planned anew
	}
	if s.config.usesStore() {
		var err error
		if s.stored, err = s.Store(history.Store).Load(); err != nil {
			return fmt.Errorf("reading the offset store: %w", err)
		}
		s.current.resume(s, history.Store, s.stored)
	}
	s.current.resume(s, history.StartOffsets, s.config.given)
	if err := s.consumer.start(s.current); err != nil {
		return err
	}
	s.adoptPartitions()
	return nil
}

// Plan fixes a tick's ranges, unless the checkpoint remembered them.
func (s *source) Plan(tick time.Duration) (microbatch.Batch, error) {
	if ranges := s.remembered(tick); ranges != nil {
		batch := s.batch(ranges)
		return batch, s.planStep(batch, func() {})
	}
	if !s.consumer.open {
		if err := s.consumer.start(s.current); err != nil {
			return microbatch.Batch{}, err
		}
	}
	if err := s.consumer.poll(); err != nil {
		return microbatch.Batch{}, err
	}
	s.adoptPartitions()
	if err := s.consumer.seekToEnd(); err != nil {
		return microbatch.Batch{}, err
	}
	batch := s.batch(between(s.current, s.clamp(s.consumer.position)))
	if err := s.count(&batch); err != nil {
		return batch, err
	}
	err := s.planStep(batch, func() {
		s.current = ends(batch.Ranges)
		s.planned = append(s.planned, plannedBatch{tick, batch.Ranges})
	})
	if queued := s.commitQueue; len(queued) > 0 {
		s.commitQueue = nil
		s.consumer.commit(queued)
	}
	return batch, err
}

func (s *source) planStep(batch microbatch.Batch, fix func()) error {
	if len(batch.Tasks) == 0 {
		fix()
		return nil
	}
	return s.Step(spec.StepPlan, func() error {
		fix()
		return nil
	})
}

// adoptPartitions begins new partitions at the consumer's position.
func (s *source) adoptPartitions() {
	for _, p := range s.consumer.position {
		if _, known := s.current.get(p.Partition); !known {
			s.current.set(p)
		}
	}
	for _, p := range s.current {
		if _, known := s.began.get(p.Partition); !known {
			s.began.set(p)
		}
	}
}

// count is the batch's record count. With gaps allowed it takes a job of its
// own, which reads everything once more.
func (s *source) count(batch *microbatch.Batch) error {
	if s.config.allowGaps {
		batch.Records = 0
		return s.Pool.Run(batch.Tasks, func(t microbatch.Task) error {
			var n int64
			err := t.Read(func(records []world.Record) error {
				n += int64(len(records))
				return nil
			})
			if err == nil {
				batch.Records += n
			}
			return err
		})
	}
	if batch.Records < 0 {
		return fmt.Errorf("numRecords must not be negative: %w", checkRanges(batch.Ranges))
	}
	return nil
}

func (s *source) batch(ranges []world.Range) microbatch.Batch {
	reader := reader{s.Kafka(), s.config.pollTimeout}
	read := reader.consecutive
	if s.config.allowGaps {
		read = reader.compacted
	}
	batch := newBatch(ranges, read)
	switch s.config.commit {
	case commitAsync:
		batch.AfterOutput = func() error { return s.commitAsync(ranges) }
	case commitStore:
		batch.AfterOutput = func() error { return s.saveOffsets(ranges) }
	case commitAtomic:
		batch.Commit = func(rows world.Transaction) error { return s.commitWithRows(rows, ranges) }
	}
	return batch
}

func (s *source) Forget(through time.Duration) {
	s.planned = slices.DeleteFunc(s.planned, func(b plannedBatch) bool { return b.tick <= through })
}

func (s *source) Save(c *microbatch.Checkpoint) []world.Position {
	c.Source = s.encode()
	return s.restartPosition(c)
}

// Close does not send the commit queue.
func (s *source) Close() { s.consumer.close() }

// A direct stream holds no records, so it has none to purge or to wait for.

func (*source) Purge(time.Duration)           {}
func (*source) StopInput(bool, time.Duration) {}
