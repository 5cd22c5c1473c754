package spec

import (
	"cmp"
	"time"
)

// A Fault is something that goes wrong, and when.
//
// It fires At a time, or Before, After or During the Nth occurrence of a step.
// Fail, Slow and LoseReply with no trigger hold from the start.
type Fault struct {
	Do Action `spec:"do"`

	At     *time.Duration `spec:"at"`
	Before Step           `spec:"before"`
	After  Step           `spec:"after"`
	During Step           `spec:"during"`
	// Nth counts from 1, across restarts. Zero means 1.
	Nth int `spec:"nth,nonzero"`
	// Records is how many records of the batch are output before a During fault.
	Records int `spec:"records"`

	// Target is TargetDriver when empty.
	Target Target `spec:"target"`
	// Executor picks the victim of an executor kill, from 1. Zero means the
	// one that performs the step, else the first busy one, else the first.
	Executor int `spec:"executor,nonzero"`
	// Down counts from process exit. Nil means DefaultDown.
	Down *time.Duration `spec:"down"`

	On Part `spec:"on"`
	// For and Times bound a lasting fault. With neither, Fail, Slow and
	// LoseReply strike once, and the others last for DefaultDown.
	For   time.Duration `spec:"for,nonzero"`
	Times int           `spec:"times,nonzero"`
	// By is the delay of a Slow fault. Zero means until For is over, or
	// DefaultDelay without For.
	By time.Duration `spec:"by,nonzero"`

	// Topic may be empty when the scenario has a single topic.
	Topic string `spec:"topic"`
	// Partition is nil for all partitions of the topic.
	Partition *int  `spec:"partition"`
	Below     int64 `spec:"below,nonzero"`
	To        int   `spec:"to,nonzero"`
}

// An Action is what a fault does.
type Action string

// The fault catalogue.
const (
	Kill            Action = "kill"
	Stop            Action = "stop"
	PowerLoss       Action = "power-loss"
	Fail            Action = "fail"
	Slow            Action = "slow"
	LoseReply       Action = "lose-reply"
	Pause           Action = "pause"
	Scale           Action = "scale"
	DropCheckpoint  Action = "drop-checkpoint"
	Corrupt         Action = "corrupt"
	BrokerDown      Action = "broker-down"
	MoveLeader      Action = "move-leader"
	MoveCoordinator Action = "move-coordinator"
	CutNetwork      Action = "cut-network"
	DeleteRecords   Action = "delete-records"
	AddPartitions   Action = "add-partitions"
	Compact         Action = "compact"
	RecreateTopic   Action = "recreate-topic"
	ExpireOffsets   Action = "expire-offsets"
)

// A Step names a kind of operation that can trigger a fault.
type Step string

// The steps of a consumer's work.
const (
	StepFetch      Step = "fetch"      // a fetch of records that are there
	StepWAL        Step = "wal"        // a block's write to the WAL
	StepBlock      Step = "block"      // a block's storing and its report to the driver
	StepPlan       Step = "plan"       // fixing the input of a non-empty batch
	StepOutput     Step = "output"     // the output of a non-empty batch
	StepCheckpoint Step = "checkpoint" // a checkpoint or an offset log entry
	StepCommit     Step = "commit"     // a position, when it is sent
	StepJoin       Step = "join"       // joining the group
	// StepEarlyCommit is a commit by a user's consumer that passes a record not yet output.
	StepEarlyCommit Step = "early-commit"
	// AnyStep counts every operation on the world, those above and their parts.
	AnyStep Step = "step"
	// PointPrefix starts the name of a crash point in a user's own code.
	PointPrefix = "point:"
)

// A Target is the process that a fault hits.
type Target string

// The targets of a fault.
const (
	TargetDriver   Target = "driver"
	TargetExecutor Target = "executor"
)

// A Part is something that a consumer depends on, and that can misbehave.
type Part string

// The parts that a fault can be on.
const (
	OnSink       Part = "sink"
	OnWAL        Part = "wal"
	OnCheckpoint Part = "checkpoint"
	OnStore      Part = "store"
	OnCommit     Part = "commit"
	OnFetch      Part = "fetch"
)

// Step is the step that triggers the fault, or empty if none does.
func (f Fault) Step() Step { return cmp.Or(f.Before, f.After, f.During) }

// Occurrence is Nth or its default.
func (f Fault) Occurrence() int { return max(f.Nth, 1) }

// Downtime is Down or its default.
func (f Fault) Downtime() time.Duration {
	if f.Down == nil {
		return DefaultDown
	}
	return *f.Down
}
