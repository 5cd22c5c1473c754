// Package virtual is the default world: a virtual clock, a disk in memory and
// synchronous requests to kfake over an in-memory connection. The same
// scenario and seed give the same history, byte for byte.
package virtual

import (
	"context"
	"time"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/stage"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const group = "offsetlab"

// Latency is the time of a sync or of a call between processes. Requests to
// Kafka, the sink and stores take none.
const Latency = time.Millisecond

// Run plays a valid scenario to a program. It is a world.Runner.
func Run(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions) (*history.History, error) {
	return run(ctx, s, p, options, true)
}

func run(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions, ahead bool) (*history.History, error) {
	var kafka *cluster.Cluster
	defer func() {
		if kafka != nil {
			kafka.Close()
		}
	}()
	return stage.Run(ctx, s, p, stage.Platform{
		Latency: Latency,
		Disk:    func(world.Area) (stage.Disk, error) { return NewDisk(), nil },
		Connect: func(record func(history.Event)) (_ stage.Cluster, _ stage.Client, err error) {
			if kafka, err = cluster.New(s, cluster.Options{Record: record, Group: group, Ahead: ahead}); err != nil {
				return nil, nil, err
			}
			return kafka, kafka.Client(group, !p.ReadUncommitted), nil
		},
	}, options)
}
