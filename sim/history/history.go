// Package history is the record of one run: what was produced, read, output
// and committed, and which faults struck. A run only writes a history, and
// the checker reads nothing else.
package history

import "time"

// A History is everything that is known about one run of one consumer.
type History struct {
	// Streams maps ID.Stream to the partition that the stream feeds.
	Streams []Partition `json:"streams"`
	// Places are where the consumer keeps a position, the one that a restart
	// prefers first.
	Places []Place `json:"places"`
	// Reset is where a restart begins on a partition for which no place has a
	// position: FromEarliest, FromLatest, or, when empty, where the last start did.
	Reset string `json:"reset,omitempty"`
	// Upsert means that the sink keeps one copy of a record however often it is output.
	Upsert bool `json:"upsert,omitempty"`
	// ReadUncommitted means that the consumer asked to see aborted records.
	ReadUncommitted bool `json:"read_uncommitted,omitempty"`
	// Doubts are reasons why the run cannot vouch for a consumer, such as a
	// setting that is not modelled. They make a verdict without loss inconclusive.
	Doubts []string `json:"doubts,omitempty"`
	// Notes are what else a reader of the result should know about the run.
	Notes []string `json:"notes,omitempty"`
	// Faults has one entry for each fault of the scenario, in its order.
	Faults []FaultStatus `json:"faults,omitempty"`
	// Events are in the order in which they happened.
	Events []Event `json:"events"`
	// Steps lists the run's crash points, when they were asked for.
	Steps []Step `json:"steps,omitempty"`
	Usage Usage  `json:"usage"`
}

// Add appends an event.
func (h *History) Add(e Event) { h.Events = append(h.Events, e) }

// A Place is somewhere that a consumer keeps a position.
type Place struct {
	Name string `json:"name"`
	// Unread means that it is written and audited, but no restart reads it.
	Unread bool `json:"unread,omitempty"`
	// Fixed means that it is configuration: a restart reads it, but nothing
	// writes it, so it is not audited.
	Fixed bool `json:"fixed,omitempty"`
}

// Names of places.
const (
	Kafka        = "kafka"
	ZooKeeper    = "zookeeper"
	Checkpoint   = "checkpoint"
	Store        = "store"
	StartOffsets = "start.offsets"
)

// A FaultState says what became of a planned fault.
type FaultState string

// The states of a fault when the run ends.
const (
	Fired         FaultState = "fired"
	Missed        FaultState = "missed"         // it should have fired and did not
	NotApplicable FaultState = "not-applicable" // the consumer has no such step or part
)

// A FaultStatus is the fate of one planned fault.
type FaultStatus struct {
	Fault string     `json:"fault"` // in words
	State FaultState `json:"state"`
	Why   string     `json:"why,omitempty"` // unless it fired
}

// A Step is an operation that a fault can come before or after. The step at
// index i of History.Steps is `step` number i+1, and also the Nth of its Name.
type Step struct {
	At    time.Duration `json:"at"`
	Until time.Duration `json:"until"`
	// Opens and Closes put the beginnings and ends of all steps in one order,
	// from 1. Closes is 0 for a step that never ended.
	Opens  int `json:"opens"`
	Closes int `json:"closes,omitempty"`

	Name  string `json:"name"`
	Nth   int    `json:"nth"`
	Actor string `json:"actor,omitempty"`
	// Within is the name of the step of which this one is a part.
	Within string `json:"within,omitempty"`
	// Part is what an error or a lost reply at this step would be `on`.
	Part string `json:"part,omitempty"`
	// Unsynced means that the consumer's disk held bytes that were not synced
	// when the step ended.
	Unsynced bool `json:"unsynced,omitempty"`
	// Records is the number of records that an output step wrote.
	Records int `json:"records,omitempty"`
}

// Usage counts what the consumer asked of its world.
type Usage struct {
	WALBytes        int64 `json:"wal_bytes"`
	CheckpointBytes int64 `json:"checkpoint_bytes"`
	Syncs           int64 `json:"syncs"`
	Requests        int64 `json:"broker_requests"`
}
