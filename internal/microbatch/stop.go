package microbatch

import "time"

const (
	// checkpointStopWait is how long a stop waits for queued checkpoints.
	checkpointStopWait = 10 * time.Second
	// jobStopWait is how long a stop that is not graceful lets queued jobs run.
	jobStopWait = 2 * time.Second
)

// stopGracefully is ssc.stop(true, true): stop the input, fire two more
// ticks, wait for their batches, and close the source.
func (s *Stream) stopGracefully() {
	s.source.StopInput(true, s.Config.gracefulTimeout)
	deadline := s.Now() + s.Config.gracefulTimeout

	s.lastTick = s.nextTick + s.Config.Interval
	s.changed.Await(func() bool { return s.halted || s.nextTick > s.lastTick })
	s.changed.AwaitFor(deadline-s.Now(), func() bool { return s.halted || s.retired == s.lastTick })
	s.close()

	// Past the timeout, batches that are queued still run.
	s.changed.Await(func() bool { return s.halted || s.batches.len() == 0 })
}

// stopAtOnce is the shutdown hook after a failed job. Batches that were
// queued behind it still run, and can store a position past it.
func (s *Stream) stopAtOnce() {
	s.source.StopInput(false, 0)
	s.close()
	s.changed.AwaitFor(jobStopWait, func() bool { return !s.runsJobs() || s.batches.len() == 0 })
}

// runsJobs is false once local mode shuts down: its executor has an earlier hook.
func (s *Stream) runsJobs() bool { return !s.halted || !s.Config.local }

func (s *Stream) close() {
	s.source.Close()
	s.changed.AwaitFor(checkpointStopWait, func() bool { return s.checkpoints.len() == 0 })
}
