package direct

import (
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// positions has one offset for each of some partitions, in their order.
type positions []world.Position

func (ps positions) search(p world.Partition) (int, bool) {
	return slices.BinarySearchFunc(ps, p, func(have world.Position, p world.Partition) int { return have.Compare(p) })
}

func (ps positions) get(p world.Partition) (offset int64, ok bool) {
	if i, ok := ps.search(p); ok {
		return ps[i].Offset, true
	}
	return 0, false
}

func (ps *positions) set(p world.Position) {
	if i, ok := ps.search(p.Partition); ok {
		(*ps)[i] = p
	} else {
		*ps = slices.Insert(*ps, i, p)
	}
}

func (ps positions) partitions() []world.Partition {
	partitions := make([]world.Partition, len(ps))
	for i, p := range ps {
		partitions[i] = p.Partition
	}
	return partitions
}

// lacking returns those of partitions that have no offset.
func (ps positions) lacking(partitions []world.Partition) (lacking []world.Partition) {
	for _, p := range partitions {
		if _, ok := ps.search(p); !ok {
			lacking = append(lacking, p)
		}
	}
	return lacking
}

// resume takes from a source the offsets of partitions that have none yet.
func (ps *positions) resume(w world.World, source string, offered []world.Position) {
	var taken []world.Position
	for _, p := range offered {
		if _, ok := ps.search(p.Partition); !ok {
			ps.set(p)
			taken = append(taken, p)
		}
	}
	if taken != nil {
		w.Record(history.Event{Kind: history.Resume, Name: source, Positions: taken})
	}
}

// reset applies auto.offset.reset to those of partitions that have no offset.
func (ps *positions) reset(w world.World, policy string, partitions []world.Partition) error {
	partitions = ps.lacking(partitions)
	if len(partitions) == 0 {
		return nil
	}
	var lookUp func([]world.Partition) ([]world.Position, error)
	switch policy {
	case history.FromEarliest:
		lookUp = w.Kafka().Earliest
	case history.FromLatest:
		lookUp = w.Kafka().Latest
	default:
		return fmt.Errorf("NoOffsetForPartitionException: %v has no position and auto.offset.reset is none", partitions[0])
	}
	found, err := lookUp(partitions)
	ps.resume(w, policy, found)
	return err
}

// between pairs two lists for the same partitions into ranges.
func between(from, until positions) []world.Range {
	ranges := make([]world.Range, len(from))
	for i, p := range from {
		ranges[i] = world.Range{Partition: p.Partition, From: p.Offset, Until: until[i].Offset}
	}
	return ranges
}

func starts(ranges []world.Range) positions {
	ps := make(positions, len(ranges))
	for i, r := range ranges {
		ps[i] = world.Position{Partition: r.Partition, Offset: r.From}
	}
	return ps
}

func ends(ranges []world.Range) positions {
	ps := starts(ranges)
	for i, r := range ranges {
		ps[i].Offset = r.Until
	}
	return ps
}
