package microbatch

import "time"

// checkpointStopWait is how long a stop waits for queued checkpoints.
const checkpointStopWait = 10 * time.Second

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
	s.changed.Await(func() bool { return s.halted || s.batches.Len() == 0 })
}

// stopAtOnce is the shutdown hook after a failed job.
func (s *Stream) stopAtOnce() {
	s.source.StopInput(false, 0)
	s.close()
}

func (s *Stream) close() {
	s.source.Close()
	s.changed.AwaitFor(checkpointStopWait, func() bool { return s.checkpoints.Len() == 0 })
}
