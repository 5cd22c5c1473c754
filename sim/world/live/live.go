// Package live is the world of the wall clock: consumers write the operating
// system's files, and reach Kafka over TCP. The brokers are
// embedded ones on loopback, or a real cluster.
//
// Consumers are the same code as in the virtual world, and a kill discards
// their memory in the same way. What differs from run to run is the timing, so
// histories do too.
package live

import (
	"context"
	"time"

	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A World says where runs take place. The zero value has embedded brokers,
// and flushes files in the system's temporary directory.
type World struct {
	// Server is a real cluster to use in place of embedded brokers. Its Close
	// reports anything that runs could not remove.
	Server *remote.Server
	// Dir is where each run makes a directory of its own, and removes it.
	Dir string
	// Fsync has each sync of a file wait for the disk. Without it a sync is a
	// flush to the operating system, as in Spark.
	Fsync bool
	// VirtualClock keeps the brokers and files, but has requests take no time and
	// skips all waiting. A run is then quick, and repeatable.
	VirtualClock bool
}

// An Observer sees each event of a run as it is recorded. idle is how much of
// the time so far went by with nothing to do but wait for a timer.
type Observer func(e *history.Event, idle time.Duration)

// Run plays a valid scenario to a program, and leaves nothing behind. It is a world.Runner.
func (w World) Run(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions) (*history.History, error) {
	topics, err := w.Open(ctx, s)
	if err != nil {
		return nil, err
	}
	defer topics.Close()
	return topics.Run(ctx, p, options, nil)
}
