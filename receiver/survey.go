package receiver

import (
	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/world"
)

// survey goes through recovery without running anything, to find the records
// that a restart would take from the WAL. What cannot be read is not retained.
func survey(disk func(world.Area) world.Files) world.Survey {
	checkpoint, err := microbatch.ReadCheckpoint(disk(world.CheckpointArea))
	if checkpoint == nil {
		return world.Survey{Unreadable: err != nil}
	}
	var l ledger
	if l.replay(disk(world.BlockLogArea)) != nil {
		return world.Survey{Unreadable: true}
	}
	blocks := l.waiting
	for _, batch := range l.batches {
		if checkpoint.Reruns(batch.time) {
			blocks = append(blocks, batch.blocks...)
		}
	}
	return world.Survey{Retained: func(visit func([]world.Record)) {
		inline := func(work func()) { work() }
		retain := func(records []world.Record) error {
			visit(records)
			return nil
		}
		for _, b := range blocks {
			if payload, err := wal.Read(disk(world.WALArea), b.handle, inline); err == nil {
				_ = deserialize([][]byte{payload}, inline, retain) // a task would output the same records before failing
			}
		}
	}}
}
