// Package check judges a history: which records were lost or repeated,
// whether the stored offsets agree, and why. It reads nothing but the
// history, and knows no consumer by name.
package check

import (
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
)

// An Outcome is the judgement of one history.
type Outcome struct {
	Verdict Verdict `json:"verdict"`
	Counts
	// Findings audit the places that hold positions. They explain a verdict
	// and never change it. There is one per kind, place and partition at most.
	Findings []Finding `json:"findings"`
	// Causes cover every record that is lost, stalled, expired, duplicated or a phantom.
	Causes []Cause `json:"causes,omitempty"`
	// Notes say why a verdict is inconclusive, and what else a reader should know.
	Notes []string `json:"notes,omitempty"`
	Cost  Cost     `json:"cost"`
}

// A Verdict sums up an outcome.
type Verdict string

// The verdicts. The first that applies is given.
const (
	Loses         Verdict = "loses"
	Phantoms      Verdict = "phantoms"
	Inconclusive  Verdict = "inconclusive"
	Stalls        Verdict = "stalls"
	Expires       Verdict = "expires"
	Duplicates    Verdict = "duplicates"
	NotApplicable Verdict = "not-applicable"
	Clean         Verdict = "clean"
)

// Counts are of records, not of copies.
type Counts struct {
	// Produced counts every record sent, and Owed those that the consumer must output.
	Produced int64 `json:"produced"`
	Owed     int64 `json:"owed"`
	// Lost records are absent, below the position that a restart would use,
	// and in no WAL that it would read.
	Lost int64 `json:"lost"`
	// Stalled records are absent, but neither lost, expired nor skipped.
	Stalled int64 `json:"stalled"`
	// Expired records were deleted from the log before the consumer passed them.
	Expired int64 `json:"expired"`
	// Skipped records were declared skipped or dead-lettered.
	Skipped int64 `json:"skipped"`
	// Duplicated records are held more than once.
	Duplicated int64 `json:"duplicated"`
	// Phantom records were output although aborted or never produced.
	Phantom int64 `json:"phantom"`
	// Reordered records were first output after a later record of their partition.
	Reordered int64 `json:"reordered"`
}

// A Finding is something wrong with the position that a place holds for a partition.
type Finding struct {
	Kind  FindingKind `json:"kind"`
	Place string      `json:"place"`
	history.Partition
	// At and Detail describe the first time that it was so.
	At     time.Duration `json:"at"`
	Detail string        `json:"detail"`
}

// A FindingKind is a way for a position to be wrong.
type FindingKind string

// The kinds of finding.
const (
	Ahead     FindingKind = "ahead"      // an owed record below it is not output, skipped or in a WAL that a restart would read
	Behind    FindingKind = "behind"     // it is at or below an output record after the drain
	Rewind    FindingKind = "rewind"     // a write lowered it
	NonOwner  FindingKind = "non-owner"  // its writer did not hold the partition
	Missing   FindingKind = "missing"    // it is empty after the drain, for a partition with output
	BeyondEnd FindingKind = "beyond-end" // it was above the log end when written or read
	Diverged  FindingKind = "diverged"   // it differed from another place's at a restart
)

// A Cause explains the fate of some records of one partition.
type Cause struct {
	// Harm is the name of a count: lost, stalled, expired, duplicated or phantom.
	Harm string `json:"harm"`
	// Mechanism names the kind of cause, such as "commit-before-output". It
	// holds no offsets or times, so equal mechanisms mean the same bug.
	Mechanism string `json:"mechanism"`
	Records   int64  `json:"records"`
	// Offsets and IDs are the records concerned. Records that were never
	// produced have no offsets.
	Offsets []history.Range `json:"offsets,omitempty"`
	IDs     []history.Span  `json:"ids,omitempty"`
	// Text is one sentence that names the offsets and tells what happened.
	Text string `json:"text"`
	// Events index the few events of the history that matter, in order.
	Events []int `json:"events,omitempty"`
}

// Cost is what the consumer's way of working took.
type Cost struct {
	history.Usage
	// Reread counts the records fetched from Kafka again, once per repeat.
	Reread int64 `json:"records_reread"`
	// Recovery is the longest time from a process's end to the next output of
	// a record that had not been output before.
	Recovery time.Duration `json:"recovery_ns"`
}
