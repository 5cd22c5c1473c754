// Package world is everything that a simulated consumer may touch: the clock,
// tasks, executors, Kafka, a disk, the sink and an offset store.
//
// One task runs at a time, and gives way only inside a call on the world, so
// consumers need no locks. When a process is killed, its tasks never return
// from the call that they are in. Every call that has an effect is a step,
// which a fault can come before or after.
package world

import (
	"errors"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A World belongs to one life of a consumer, from its start to its exit.
type World interface {
	// Now is the time since the run began.
	Now() time.Duration
	Sleep(d time.Duration)
	// Go starts a task in the caller's process: the driver, or an executor.
	Go(task func())
	NewSignal() Signal
	// Offload runs heavy work that touches neither the world nor shared
	// state. The live world runs other tasks meanwhile.
	Offload(work func())
	// RoundTrip takes the time of a call to another process of the job.
	RoundTrip()

	// OnStop registers what to do when the consumer is asked to stop. Like
	// every callback here, it may set state and notify, but must not block.
	OnStop(stop func())
	Executors() []Executor
	// OnExecutors registers a callback for whenever an executor dies or returns.
	OnExecutors(changed func())

	Kafka() Kafka
	Group() Group
	Disk(area Area) Disk
	Sink() Sink
	// Store is the offset store behind a place: history.Store or history.ZooKeeper.
	Store(place string) Store

	// Step runs work as a named step, so that faults can be aimed at it.
	Step(name spec.Step, work func() error) error
	// As runs work in the name of a member of the group, so that its writes
	// are checked against the partitions of that actor's last Assign event.
	As(actor string, work func() error) error
	// Record adds an event to the history, at this time and, unless it names
	// an Actor, from the caller's process. Fetches, outputs and writes to
	// Kafka and stores are recorded by the world itself.
	Record(e history.Event)
	// Survey has the harness look at the disk through Program.Survey.
	Survey()
	// Busy keeps the run from counting as drained until done is called or the
	// caller's process dies. It marks waits that outlast Program.Quiet.
	Busy() (done func())
}

// A Signal lets tasks wait for a change in state that they share.
type Signal interface {
	// Await returns when ready is true, checking now and after each Notify.
	Await(ready func() bool)
	// AwaitFor is Await with a timeout. It returns the last value of ready.
	AwaitFor(timeout time.Duration, ready func() bool) bool
	Notify()
}

// An Executor is a worker process. It can be killed alone, and is then
// replaced by an empty one of the same name.
type Executor interface {
	Name() string
	// Life is 0 while the executor is down, and differs after each replacement.
	// What was in its memory is gone once Life changes.
	Life() int
	// Run moves the calling task onto the executor for the length of work. It
	// returns ErrExecutorLost if the executor is down or dies meanwhile.
	Run(work func() error) error
}

// ErrExecutorLost ends the work of an executor that was killed.
var ErrExecutorLost = errors.New("the executor was lost")

// A Record is one Kafka record. Its bytes must not be changed.
type Record struct {
	Offset     int64
	Key, Value []byte
}

// A Partition is one partition of one topic, as in the history.
type Partition = history.Partition

// A Position is the offset of the next record to read from a partition.
type Position = history.Position

// A Range is the offsets [From, Until) of a partition.
type Range = history.Range
