// Package microbatch is the part of Spark Streaming that receivers and direct
// streams share: ticks, jobs on executors, checkpoints and rate control.
//
// For each tick, a Stream
//
//  1. has its Source fix the batch's input;
//  2. queues the batch, which is now pending; ticks never wait for batches;
//  3. takes a checkpoint, written in the background;
//  4. when the batch's last job succeeds, forgets older batches and takes
//     another checkpoint;
//  5. once that is written, lets the Source purge what older batches needed.
package microbatch

import (
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A Source is an input stream: receivers, or direct offset ranges.
type Source interface {
	// Start begins afresh or, if recovered is not nil, from a checkpoint.
	Start(recovered *Checkpoint) error
	// Plan fixes the input of a tick. After recovery it is also called for
	// past ticks, whose input may have been fixed in an earlier life.
	Plan(tick time.Duration) (Batch, error)
	// Forget drops from memory the input of every tick up to through.
	Forget(through time.Duration)
	// Save fills in c.Source. If the checkpoint is a place that holds
	// positions, it returns where a restart from c would begin.
	Save(c *Checkpoint) []world.Position
	// Purge deletes what only ticks earlier than before could need.
	Purge(before time.Duration)
	// StopInput is the first step of any orderly stop, while ticks still fire.
	// If graceful, it returns once all input is in batches, or timeout later.
	StopInput(graceful bool, timeout time.Duration)
	// Close is the last step of any orderly stop.
	Close()
}

// A Stream is one life of a streaming context.
type Stream struct {
	world.World
	Config StreamConfig
	Pool   *Pool

	source      Source
	batches     *queue[queuedBatch]
	checkpoints *queue[*queuedCheckpoint]
	postponed   *queuedCheckpoint // the latest that found the queue full
	changed     world.Signal      // any field below

	pending     []time.Duration
	nextTick    time.Duration
	lastTick    time.Duration // 0 until a graceful stop sets it
	retired     time.Duration // the latest tick that went through step 5
	recoverable bool
	rate        int64
	stopping    bool
	halted      bool // no more ticks and no more checkpoints
	failure     error
}

type queuedBatch struct {
	Batch
	tick, submitted time.Duration
	done            func()
}

// Run is the driver's main. It returns nil after a graceful stop, and
// otherwise the failure that ended it.
func Run(w world.World, c StreamConfig, newSource func(*Stream) Source) error {
	s := &Stream{World: w, Config: c, Pool: NewPool(w, c.JobConfig), changed: w.NewSignal(),
		batches: newQueue[queuedBatch](w), checkpoints: newQueue[*queuedCheckpoint](w)}
	s.source = newSource(s)
	w.OnStop(func() {
		s.stopping = true
		s.changed.Notify()
	})
	if err := s.start(); err != nil {
		return err
	}
	s.changed.Await(func() bool { return s.stopping || s.failure != nil })
	defer w.Busy()()
	if !s.halted {
		s.stopGracefully()
	} else {
		s.stopAtOnce()
	}
	return s.failure
}

// Rate is backpressure's latest estimate in records a second, or 0 for none.
func (s *Stream) Rate() int64 { return s.rate }

// Recoverable reports whether a restart now would find a checkpoint and read it.
func (s *Stream) Recoverable() bool { return s.recoverable }

// NextTick returns the first multiple of interval after now.
func NextTick(now, interval time.Duration) time.Duration { return (now/interval + 1) * interval }

func (s *Stream) start() error {
	defer s.Busy()()
	recovered, err := s.getOrCreate()
	if err != nil {
		return err
	}
	// The timer is set before the source starts, so ticks that a slow start
	// misses fire in a burst.
	s.nextTick = NextTick(s.Now(), s.Config.Interval)
	if err := s.source.Start(recovered); err != nil {
		return err
	}
	s.Go(s.runBatches)
	if recovered != nil {
		s.reschedule(recovered)
	}
	s.Go(s.runTimer)
	return nil
}

func (s *Stream) getOrCreate() (recovered *Checkpoint, err error) {
	if s.Config.Checkpoint == CheckpointOff {
		return nil, nil
	}
	disk := s.Disk(world.CheckpointArea)
	if s.Config.Checkpoint == CheckpointRecover {
		if recovered, err = ReadCheckpoint(disk); err != nil {
			return nil, err
		}
		s.recoverable = recovered != nil
		if !s.recoverable {
			s.Record(history.Event{Kind: history.Note, Name: "no-checkpoint", Detail: "found no checkpoint and started afresh"})
		}
	}
	dir, err := openCheckpointDir(disk)
	if err == nil {
		s.Go(func() { s.writeCheckpoints(dir) })
	}
	return recovered, err
}

// reschedule queues the pending batches, and one for every tick from the
// checkpoint's own up to now.
func (s *Stream) reschedule(c *Checkpoint) {
	ticks := slices.DeleteFunc(slices.Clone(c.Pending), func(tick time.Duration) bool { return tick >= c.Time })
	for tick := c.Time; tick < s.nextTick; tick += s.Config.Interval {
		ticks = append(ticks, tick)
	}
	// All are pending from the outset: an early one may finish, and be
	// checkpointed, while a later one still waits for the group.
	s.pending = slices.Clone(ticks)
	for _, tick := range ticks {
		if !s.halted {
			s.plan(tick)
		}
	}
}

func (s *Stream) runTimer() {
	for s.lastTick == 0 || s.nextTick <= s.lastTick {
		s.Sleep(s.nextTick - s.Now())
		if s.halted {
			break
		}
		s.plan(s.nextTick)
		s.checkpoint(s.nextTick, false)
		s.nextTick += s.Config.Interval
	}
	s.changed.Notify()
}

func (s *Stream) plan(tick time.Duration) {
	done := s.Busy()
	batch, err := s.source.Plan(tick)
	if err != nil {
		done()
		s.fail(fmt.Errorf("planning the batch of %s: %w", spec.FormatDuration(tick), err))
		return
	}
	if i, found := slices.BinarySearch(s.pending, tick); !found {
		s.pending = slices.Insert(s.pending, i, tick)
	}
	if len(batch.Tasks) > 0 {
		s.Record(history.Event{Kind: history.Plan, Since: tick, Ranges: batch.Ranges})
	} else {
		done() // an idle stream has drained
		done = func() {}
	}
	s.batches.push(queuedBatch{batch, tick, s.Now(), done})
}

func (s *Stream) runBatches() {
	estimator := s.Config.estimator
	for {
		b := s.batches.front()
		if !s.runsJobs() {
			return
		}
		began := s.Now()
		err := s.Pool.Output(b.Batch, func(err error) bool {
			s.fail(fmt.Errorf("the batch of %s failed: %w", spec.FormatDuration(b.tick), err))
			return s.runsJobs()
		})
		if s.Config.Backpressure {
			now := s.Now()
			took, waited := now-began, began-b.submitted
			if rate, ok := estimator.sample(now.Milliseconds(), b.Records, took.Milliseconds(), waited.Milliseconds()); ok {
				s.rate = int64(rate)
			}
		}
		if err == nil && !s.halted { // only a failure of the last job keeps a batch pending
			s.finish(b.tick)
		}
		b.done()
		s.batches.pop()
		s.changed.Notify()
	}
}

func (s *Stream) finish(tick time.Duration) {
	s.pending = slices.DeleteFunc(s.pending, func(t time.Duration) bool { return t == tick })
	s.source.Forget(tick - s.Config.Interval)
	if s.Config.Checkpoint == CheckpointOff {
		s.retire(tick)
	}
	s.checkpoint(tick, true)
}

func (s *Stream) retire(tick time.Duration) {
	s.source.Purge(tick - s.Config.Interval)
	s.retired = tick
}

// fail is awaitTermination throwing. A failed job is never retried.
func (s *Stream) fail(err error) {
	s.Record(history.Event{Kind: history.Note, Name: history.JobFailed, Detail: err.Error()})
	if s.Config.continueOnFailure || s.failure != nil {
		return
	}
	s.failure, s.halted = err, !s.Config.gracefulHook
	s.changed.Notify()
}
