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

// stopWait is how long a stop that is not graceful waits for the receivers.
const stopWait = 10 * time.Second

// A source is the driver's side of the receivers, Spark's ReceiverTracker. It
// keeps them running, and is the union of their streams.
type source struct {
	*microbatch.Stream
	config    *settings
	executors []world.Executor
	tracker   *tracker
	owners    *owners

	running  []*receiver // by stream; nil between launches
	ended    world.Signal
	stopping bool
	// fatal is a receiver's error that no relaunch can cure.
	fatal error
}

func newSource(s *microbatch.Stream, c *settings) *source {
	return &source{Stream: s, config: c, executors: s.Executors(), owners: newOwners(),
		running: make([]*receiver, c.receivers), ended: s.NewSignal()}
}

// Start reads the block log only if a checkpoint was recovered.
func (s *source) Start(recovered *microbatch.Checkpoint) (err error) {
	if s.tracker, err = openTracker(s.World, s.config, recovered != nil); err != nil {
		return fmt.Errorf("opening the block log: %w", err)
	}
	for stream := range s.running {
		launching := s.Busy()
		s.Go(func() { s.supervise(stream, launching) })
	}
	return nil
}

// supervise relaunches a receiver for ever: at once when its executor is
// lost, and after a delay when it fails.
func (s *source) supervise(stream int, launching func()) {
	busy := hold{launching}
	for !s.stopping && s.fatal == nil {
		err := s.Pool.Host(stream, func(executor int) error {
			if s.stopping {
				return nil
			}
			busy.release()
			s.running[stream] = newReceiver(s, stream, executor)
			return s.running[stream].run()
		})
		busy.set(s, true)
		s.running[stream] = nil
		s.ended.Notify()
		if err == nil {
			continue
		}
		s.Record(history.Event{Kind: history.Note, Actor: receiverName(stream), Name: "receiver-stopped", Detail: err.Error()})
		if errors.Is(err, errNoReset) {
			s.fatal = err
		} else if !errors.Is(err, world.ErrExecutorLost) {
			s.Sleep(s.config.restartDelay)
		}
	}
	busy.set(s, s.fatal != nil) // until the next tick ends the driver
}

// Save adds nothing: ZooKeeper has the offsets and the block log has the blocks.
func (s *source) Save(*microbatch.Checkpoint) []world.Position { return nil }

// Purge cleans the block log, and asks each receiver to clean its WAL.
func (s *source) Purge(before time.Duration) {
	s.tracker.cleanUp(before)
	for _, r := range s.running {
		if r != nil && r.log != nil {
			r.cleanBefore = before
			r.moved.Notify()
		}
	}
}

// StopInput holds Spark's graceful-stop trap. The block log is closed before
// the wait for the last blocks to be allocated, and an allocation that cannot
// be logged is not made. So batches run empty until the timeout.
func (s *source) StopInput(graceful bool, timeout time.Duration) {
	s.stopping = true
	for _, r := range s.running {
		if r != nil {
			r.stop(nil)
		}
	}
	if graceful {
		s.ended.Await(s.allEnded)
	} else {
		s.ended.AwaitFor(stopWait, s.allEnded)
	}
	s.tracker.close()
	if graceful {
		s.tracker.awaitAllocated(timeout)
	}
}

func (s *source) allEnded() bool {
	return !slices.ContainsFunc(s.running, func(r *receiver) bool { return r != nil })
}

// anyDead reports whether a member of the group is none of the running receivers.
func (s *source) anyDead(members []string) bool {
	return slices.ContainsFunc(members, func(member string) bool {
		return !slices.ContainsFunc(s.running, func(r *receiver) bool { return r != nil && r.member == member })
	})
}

// Close leaves the blocks that still wait to the next driver, if it reads the WAL.
func (s *source) Close() {
	s.tracker.close()
	if left := s.tracker.waiting; len(left) > 0 && (!s.config.wal || !s.Recoverable()) {
		s.Record(history.Event{Kind: history.Abandon, Name: history.NeverBatched, Ranges: rangesOf(left),
			Detail: "the driver stopped before it gave their blocks to a batch"})
	}
}

// warn notes an error that Spark only logs.
func warn(w world.World, name, what string, err error) {
	if err != nil {
		w.Record(history.Event{Kind: history.Note, Name: name, Detail: what + ": " + err.Error()})
	}
}
