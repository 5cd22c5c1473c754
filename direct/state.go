package direct

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/world"
)

// state is the part of a direct stream that a checkpoint holds.
type state struct {
	// current is where the next batch will begin.
	current positions
	// planned holds the ranges of batches that are not yet forgotten.
	planned     []plannedBatch
	commitQueue positions
}

type plannedBatch struct {
	tick   time.Duration
	ranges []world.Range
}

func (s *state) remembered(tick time.Duration) []world.Range {
	if i := slices.IndexFunc(s.planned, func(b plannedBatch) bool { return b.tick == tick }); i >= 0 {
		return s.planned[i].ranges
	}
	return nil
}

// restartPosition is the start of the oldest batch that recovery from c would
// rerun. A failed batch that has been forgotten gets fresh ranges instead.
func (s *state) restartPosition(c *microbatch.Checkpoint) positions {
	lowest := slices.Clone(s.current)
	for _, b := range s.planned {
		if !c.Reruns(b.tick) {
			continue
		}
		for _, r := range b.ranges {
			if i, ok := lowest.search(r.Partition); ok {
				lowest[i].Offset = min(lowest[i].Offset, r.From)
			}
		}
	}
	return lowest
}

func (s *state) encode() []byte {
	e := make(codec.Encoder, 0, 16*len(s.current)*(2+len(s.planned)))
	e.Positions(s.current)
	e.Positions(s.commitQueue)
	e.Len(len(s.planned))
	for _, b := range s.planned {
		e.Int(int64(b.tick))
		e.Ranges(b.ranges)
	}
	return e
}

func (s *state) decode(data []byte) error {
	d := codec.NewDecoder(data)
	s.current, s.commitQueue = d.Positions(), d.Positions()
	s.planned = make([]plannedBatch, d.Len())
	for i := range s.planned {
		s.planned[i] = plannedBatch{time.Duration(d.Int()), d.Ranges()}
	}
	return d.Err()
}

func surveyCheckpoint(disk func(world.Area) world.Files) world.Survey {
	c, err := microbatch.ReadCheckpoint(disk(world.CheckpointArea))
	var s state
	if c == nil || s.decode(c.Source) != nil {
		return world.Survey{Unreadable: c != nil || err != nil}
	}
	return world.Survey{Positions: s.restartPosition(c)}
}
