package spark

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// What the job says. It waits for an answer to these:
const (
	msgReady  = "ready"  // the JVM and Spark are up; Text is Spark's version
	msgTick   = "tick"   // the batch timer waits until Time
	msgSleep  = "sleep"  // the receiver waits until Time
	msgBatch  = "batch"  // a batch of Records, perhaps none, is next to run
	msgWrite  = "write"  // a task is about to write to the sink
	msgBefore = "before" // Step is about to begin
	msgDuring = "during" // the output has reached answer.KillAfter
	msgAfter  = "after"  // Step has ended
)

// It does not wait after these:
const (
	msgStarted    = "started"    // the stream has started, and planned whatever it recovered
	msgRecovered  = "recovered"  // recovery read the record whose id is in Text from the WAL
	msgPlanned    = "planned"    // a tick's input is fixed
	msgCompleted  = "completed"  // a batch has succeeded, or Failed
	msgCheckpoint = "checkpoint" // a restart from the checkpoint on the disk would begin at Positions
	msgStopping   = "stopping"   // a graceful stop now only waits for ticks, or the shutdown hook for queued batches
	msgStopped    = "stopped"    // the process is about to exit after a stop
	msgFailed     = "failed"     // the process is about to exit because of the error in Text
)

// A message is one line of the job's output. Times are in milliseconds.
type message struct {
	ID        int64              `json:"id"`
	Kind      string             `json:"kind"`
	Step      spec.Step          `json:"step"`
	Time      int64              `json:"time"`
	Records   int64              `json:"records"`
	Failed    bool               `json:"failed"`
	Text      string             `json:"text"`
	Positions []history.Position `json:"positions"`
}

// An answer is one line of the job's input. It sets the job's clock, and
// either lets the message ID go on or asks for a graceful stop.
type answer struct {
	ID        int64 `json:"id"`
	Now       int64 `json:"now"`
	Fail      bool  `json:"fail,omitempty"`
	KillAfter *int  `json:"killAfter,omitempty"`
	Stop      bool  `json:"stop,omitempty"`
}
