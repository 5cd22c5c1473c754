package stage

import (
	"math/rand/v2"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A Platform is what differs between the virtual world and the live one.
type Platform struct {
	WallClock bool
	// Latency is added to each sync of a file and each World.RoundTrip.
	Latency time.Duration
	// Connect sets up Kafka. The cluster passes its events to record.
	Connect func(record func(history.Event)) (Cluster, Client, error)
	// Disk returns an area's directory, empty. It is called once per area.
	Disk func(area world.Area) (Disk, error)
	// Observe, if set, sees each event as it is recorded, with the scheduler's idle time so far.
	Observe func(e *history.Event, idle time.Duration)
}

// A Cluster is Kafka from the harness's side. See cluster.Cluster.
type Cluster interface {
	Streams() []history.Partition
	Advance(now time.Duration) error
	NextArrival(partitions []history.Partition) (time.Duration, bool)
	LastArrival() time.Duration
	Inject(f spec.Fault) (heal func() error, err error)
}

// A Client is Kafka from the consumer's side: single attempts that never
// wait. See cluster.Client. On the wall clock its requests run concurrently.
type Client interface {
	Partitions() ([]history.Partition, error)
	Earliest(partitions []history.Partition) ([]history.Position, error)
	Latest(partitions []history.Partition) ([]history.Position, error)
	Readable(from []history.Position) bool
	Fetch(from []history.Position, want int) ([]world.Fetched, error)
	Committed(partitions []history.Partition) ([]history.Position, error)
	Commit(positions []history.Position) error
	Requests() int64
}

// A Disk is a directory that faults can damage. An error other than
// fs.ErrNotExist is a failure of the machine, and ends the run without a verdict.
type Disk interface {
	world.Disk
	// LosePower drops or tears what was not synced.
	LosePower(random *rand.Rand)
	// Corrupt damages the latest append, and reports whether there was one.
	Corrupt() bool
}
