package receiver

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

var errBlockGone = errors.New("no executor holds the block any more")

// Plan is step 6: a batch is the blocks that waited at its tick, a task for each.
func (s *source) Plan(tick time.Duration) (batch microbatch.Batch, err error) {
	if s.fatal != nil {
		return batch, s.fatal
	}
	plan := func() error {
		s.tracker.allocate(tick)
		batch = s.batchOf(s.tracker.blocksOf(tick))
		return nil
	}
	recovered := len(s.tracker.blocksOf(tick)) > 0
	fresh := tick > s.tracker.lastAllocated && len(s.tracker.waiting) > 0
	if recovered || fresh {
		err = s.Step(spec.StepPlan, plan)
	} else {
		err = plan()
	}
	return batch, err
}

// batchOf leaves out, with just a warning, the blocks that are already gone.
func (s *source) batchOf(allocated []*blockInfo) microbatch.Batch {
	blocks := make([]*blockInfo, 0, len(allocated))
	var gone []*blockInfo
	for _, b := range allocated {
		if b.inWAL() || b.memory.get(s.executors) != nil {
			blocks = append(blocks, b)
		} else {
			gone = append(gone, b)
		}
	}
	if len(gone) > 0 {
		s.Record(history.Event{Kind: history.Abandon, Name: history.BlockMissing, Ranges: rangesOf(gone),
			Detail: "their blocks were in no executor's memory when the batch was planned"})
	}

	// A union lists the blocks of one stream after those of another.
	slices.SortStableFunc(blocks, func(a, b *blockInfo) int { return cmp.Compare(a.id.stream, b.id.stream) })
	batch := microbatch.Batch{Ranges: rangesOf(blocks), Tasks: make([]microbatch.Task, len(blocks))}
	for i, b := range blocks {
		batch.Records += b.records
		batch.Tasks[i] = microbatch.Task{Prefer: b.memory.holders, Read: func(emit func([]world.Record) error) error {
			payload, err := s.readBlock(b)
			if err != nil {
				s.Record(history.Event{Kind: history.Abandon, Name: history.BlockMissing, Ranges: b.ranges, Detail: err.Error()})
				return err
			}
			return deserialize(payload, s.Offload, emit)
		}}
	}
	return batch
}

// readBlock takes a block from any executor's memory, or else from the WAL.
func (s *source) readBlock(b *blockInfo) ([][]byte, error) {
	if payload := b.memory.get(s.executors); payload != nil {
		return payload, nil
	}
	if !b.inWAL() {
		return nil, errBlockGone
	}
	payload, err := wal.Read(s.Disk(world.WALArea), b.handle, s.Offload)
	if err != nil {
		return nil, fmt.Errorf("a block cannot be read from the WAL: %w", err)
	}
	return [][]byte{payload}, nil
}

// Forget frees the executors' memory of batches that are done.
func (s *source) Forget(through time.Duration) {
	for _, batch := range s.tracker.batches {
		if batch.time > through {
			break
		}
		for _, b := range batch.blocks {
			b.memory = replicas{}
		}
	}
}
