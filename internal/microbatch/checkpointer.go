package microbatch

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const (
	checkpointAttempts = 3
	checkpointRetry    = 500 * time.Millisecond
	// checkpointBacklog bounds the queue. After a long time down, every missed
	// tick would queue a checkpoint that lists all the others.
	checkpointBacklog = 64
)

type queuedCheckpoint struct {
	Checkpoint
	positions []world.Position
	// finished is set for the checkpoint that follows a batch's last job.
	finished bool
}

// checkpoint takes the state now and has it written in the background, so
// output can come before the checkpoint of its own batch.
func (s *Stream) checkpoint(tick time.Duration, finished bool) {
	if s.Config.Checkpoint == CheckpointOff {
		return
	}
	c := &queuedCheckpoint{Checkpoint: Checkpoint{Time: tick}, finished: finished}
	if s.checkpoints.len() >= checkpointBacklog {
		s.postponed = c
		return
	}
	c.Pending, s.postponed = slices.Clone(s.pending), nil
	c.positions = s.source.Save(&c.Checkpoint)
	s.checkpoints.push(c)
}

func (s *Stream) writeCheckpoints(dir *checkpointDir) {
	for {
		c := s.checkpoints.front()
		err := s.writeCheckpoint(dir, c)
		for attempt := 1; err != nil && attempt < checkpointAttempts; attempt++ {
			s.Sleep(checkpointRetry)
			err = s.writeCheckpoint(dir, c)
		}
		if err != nil { // Spark only warns.
			s.Record(history.Event{Kind: history.Note, Name: "checkpoint-failed", Detail: "a checkpoint was not written: " + err.Error()})
		} else if c.finished {
			s.retire(c.Time)
		}
		s.checkpoints.pop()
		if s.postponed != nil {
			s.checkpoint(s.postponed.Time, s.postponed.finished)
		}
		s.changed.Notify()
	}
}

func (s *Stream) writeCheckpoint(dir *checkpointDir, c *queuedCheckpoint) error {
	return s.Step(spec.StepCheckpoint, func() error {
		if err := dir.write(&c.Checkpoint); err != nil {
			return err
		}
		if c.positions != nil {
			s.Record(history.Event{Kind: history.Commit, Name: history.Checkpoint, Positions: c.positions})
		} else {
			s.Record(history.Event{Kind: history.Note, Name: "checkpoint", Detail: "wrote a checkpoint"})
		}
		if !s.recoverable && s.Config.Checkpoint == CheckpointRecover {
			s.recoverable = true
			s.Survey() // from now on, a restart reads the WAL
		}
		return dir.prune()
	})
}
