package world

import (
	"time"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Consumer is a named way to read Kafka: a program and a preset of settings.
type Consumer struct {
	Name  string
	About string
	// OnRequest keeps the consumer out of runs that do not name it.
	OnRequest bool
	// Keys are the settings that Build reads.
	Keys []config.Key
	// Preset holds the settings that make the consumer what its name says.
	Preset spec.Config
	// Level holds settings that depart from Spark's defaults only so that a
	// comparison varies one thing. A real job's configuration replaces them.
	Level spec.Config
	// Build checks the settings and returns the program that they describe.
	Build func(settings *config.Settings) (Program, error)
}

// A Program is a consumer with its settings applied. It holds no state, so
// any number of runs can share it.
type Program struct {
	// Main is the driver. It returns nil after a requested stop, and otherwise
	// only with an error. Its return ends every task and executor.
	Main func(w World) error
	// Survey reads the disk as a restart would. It is nil for a consumer that
	// keeps neither positions nor records there.
	Survey func(disk func(Area) Files) Survey

	// Places, Reset, Upsert and ReadUncommitted are as in history.History.
	Places          []history.Place
	Reset           string
	Upsert          bool
	ReadUncommitted bool
	// Transactional means that output and positions share a transaction.
	Transactional bool
	// StartOffsets are the positions of the place history.StartOffsets.
	StartOffsets []Position

	// Steps and Parts are what a fault can be aimed at.
	Steps []spec.Step
	Parts []spec.Part

	Executors int
	// OneProcess means that the executors are threads of the driver, and cannot die alone.
	OneProcess bool
	RecordCost time.Duration
	// Interval is the batch interval.
	Interval time.Duration
	// Quiet is the longest timer plus two batch intervals: with no change for
	// so long, the consumer has drained.
	Quiet time.Duration
	// Discovery is how long the consumer may take to notice a new partition.
	Discovery time.Duration
}

// A Survey is what a restart would find on the disk.
type Survey struct {
	// Unreadable means that a restart would fail on damaged files. It has then
	// passed nothing, and the other fields are ignored.
	Unreadable bool
	// Positions are those of the place history.Checkpoint, if it is declared.
	Positions []Position
	// Retained, if set, passes to visit the records that a restart would read
	// from the WAL and output. It may reuse the slice once visit has returned.
	Retained func(visit func([]Record))
}
