package world

import (
	"context"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store"
)

// A Runner plays a scenario to a program in some world, and returns the
// history. An error means that the harness or the machine failed, or that ctx
// ended; it says nothing about the consumer.
type Runner func(ctx context.Context, s *spec.Scenario, p *Program, options RunOptions) (*history.History, error)

// RunOptions adjust one run.
type RunOptions struct {
	// Store keeps offsets and output in a real server instead of memory.
	Store store.Server
	// Steps fills in History.Steps.
	Steps bool
}
