package history

import (
	"strings"
	"time"
)

// A Kind says what an event records, and so which of its fields are set.
type Kind string

// What happens to the log.
const (
	// Produce: the records IDs[0] were appended at Ranges[0], in order. They
	// were sent between Since and Until; the harness may hold them back until
	// someone looks. Name is Aborted if their transaction does not commit.
	Produce Kind = "produce"
	// Marker: a transaction marker took the offset Ranges[0].From.
	Marker Kind = "marker"
	// Delete: retention removed everything below Positions.
	Delete Kind = "delete"
	// Recreate: the topic Name lost all its records and starts again at 0.
	Recreate Kind = "recreate"
	// Compact: compaction removed IDs. They are no longer owed.
	Compact Kind = "compact"
	// Exempt: records now below Positions are not owed, because the consumer
	// was told to start after them.
	Exempt Kind = "exempt"
)

// What the consumer does.
const (
	// Start: the process Actor started. Name is Executor for an executor that
	// is replaced under a running driver, and otherwise empty.
	Start Kind = "start"
	// Exit: the process Actor ended. Name is Killed, PowerLost, Stopped or
	// Failed, and Detail holds a failure's error.
	Exit Kind = "exit"
	// Assign: from now on Actor holds exactly the partitions of Positions,
	// whose offsets mean nothing. Only actors that have had an Assign are
	// checked for ownership.
	Assign Kind = "assign"
	// Resume: Actor begins or jumps to Positions. Name is their source: a
	// place, FromEarliest or FromLatest.
	Resume Kind = "resume"
	// Fetch: Actor received the records at Ranges.
	Fetch Kind = "fetch"
	// Block: the records at Ranges were stored as a block. Name is InMemory or InWAL.
	Block Kind = "block"
	// Plan: the batch for the tick at Since will hold Ranges.
	Plan Kind = "plan"
	// Output: the sink durably took IDs, in this order, between Since and At.
	Output Kind = "output"
	// Rollback: IDs were written in a transaction that did not commit.
	Rollback Kind = "rollback"
	// Skip: the consumer declared IDs skipped or dead-lettered.
	Skip Kind = "skip"
	// Abandon: the consumer gave up on the records at Ranges (or on IDs). Name
	// is a reason below and Detail elaborates. It explains, and never counts.
	Abandon Kind = "abandon"
	// Commit: Actor's write of Positions to the place Name was applied.
	// Partitions that it leaves out keep their position.
	Commit Kind = "commit"
	// Observe: the place Name holds exactly Positions, perhaps none, through
	// no write of the consumer's: expiry, damage or a look at the disk.
	Observe Kind = "observe"
	// Retain: IDs are now in a WAL that a restart would read and output.
	Retain Kind = "retain"
	// Retained: a look at the disk found exactly IDs in such a WAL. It
	// replaces every earlier Retain.
	Retained Kind = "retained"
	// Note: Detail is worth showing on a timeline, such as a failed attempt.
	Note Kind = "note"
)

// LastChance names the Note before a restart that no fault asked for. It comes
// after a long silence, and only shows whether absent records still come.
const LastChance = "last-chance"

// What the harness does.
const (
	// Fault: a fault took effect. Name is its `do`, Detail describes it, and
	// Actor is the process or task that it hit, if any.
	Fault Kind = "fault"
	// Heal: the lasting fault that Detail describes ended.
	Heal Kind = "heal"
	// Readback: the sink finally holds exactly IDs, a repeated id once per
	// copy. Where present it overrides the Output events for the counts.
	Readback Kind = "readback"
	// End: the run is over. Name is Drained, Delivered, CrashLoop, Stuck or Capped.
	End Kind = "end"
)

// Values of Event.Name.
const (
	Aborted = "aborted"

	Executor = "executor"

	Killed    = "killed"
	PowerLost = "power-lost"
	Stopped   = "stopped"
	Failed    = "failed"

	FromEarliest = "earliest"
	FromLatest   = "latest"

	InMemory = "memory"
	InWAL    = "wal"

	JobFailed    = "job-failed"    // a batch failed and is not retried
	NotPrinted   = "not-printed"   // print shows ten records of a batch
	BlockMissing = "block-missing" // every copy of a block is gone or unreadable
	NeverBatched = "never-batched" // stored blocks were left out of every batch

	Delivered = "delivered"  // every owed record was out; the last commit was not awaited
	Drained   = "drained"    // nothing changed for the quiet period
	CrashLoop = "crash-loop" // the consumer kept failing without progress
	Stuck     = "stuck"      // the consumer kept waiting without progress
	Capped    = "capped"     // the hard cap came while it was still advancing
)

// Driver is the Actor of a built-in consumer's main process. Its executors,
// "executor-1" and so on, start and die with it.
const Driver = "driver"

// IsWorker reports whether an actor is a part of a built-in consumer that
// lives under its driver.
func IsWorker(actor string) bool {
	return strings.HasPrefix(actor, "executor-") || strings.HasPrefix(actor, "receiver-")
}

// An Event is one thing that happened. Records appear as spans of ids or
// ranges of offsets, never one by one.
type Event struct {
	At        time.Duration `json:"at"`
	Kind      Kind          `json:"kind"`
	Actor     string        `json:"actor,omitempty"`
	Name      string        `json:"name,omitempty"`
	Detail    string        `json:"detail,omitempty"`
	Since     time.Duration `json:"since,omitempty"`
	Until     time.Duration `json:"until,omitempty"`
	IDs       []Span        `json:"ids,omitempty"`
	Ranges    []Range       `json:"ranges,omitempty"`
	Positions []Position    `json:"positions,omitempty"`
}
