package receiver

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// commitBlock is step 5. Spark stores the offset of each partition's last
// record, where Kafka expects that of the next, so every restart and every
// rebalance repeats one record per partition.
func (r *receiver) commitBlock(ranges []world.Range) {
	positions := make([]world.Position, 0, len(ranges))
	for i, at := range ranges {
		if i+1 == len(ranges) || ranges[i+1].Partition != at.Partition {
			positions = append(positions, world.Position{Partition: at.Partition, Offset: at.Until - 1})
		}
	}
	r.commit(positions, func(world.Position) {})
}

// commitConsumed is Kafka 0.8's auto-commit. It covers every record that has
// entered the buffer, wherever that record is now, and skips what has not moved.
func (r *receiver) commitConsumed(a *assignment) {
	if a == nil {
		return
	}
	var moved []world.Position
	for i, p := range a.consumed {
		if p.Offset != a.committed[i] {
			moved = append(moved, p)
		}
	}
	if len(moved) > 0 {
		r.commit(moved, func(p world.Position) { a.committed[indexOf(a.consumed, p.Partition)] = p.Offset })
	}
}

// commit writes one ZooKeeper node per partition, so a crash can fall between
// two. Nothing checks that the receiver still holds the partition, and an
// error is only logged.
func (r *receiver) commit(positions []world.Position, saved func(world.Position)) {
	zooKeeper := r.Store(history.ZooKeeper)
	err := r.Step(spec.StepCommit, func() (failed error) {
		for i, p := range positions {
			save := func() error { return zooKeeper.Save(positions[i : i+1]) }
			if err := r.As(r.name, save); err != nil {
				failed = err
			} else {
				saved(p)
			}
		}
		return failed
	})
	warn(r, "commit-failed", "offsets were not written to ZooKeeper", err)
}
