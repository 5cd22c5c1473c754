package playground

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

// Bounds on one request.
const (
	maxBody       = 128 << 10
	maxRecords    = 20_000
	maxBytes      = 16 << 20
	maxPartitions = 64
	maxConsumers  = 12
	maxFaults     = 20
	maxSimulated  = 2 * time.Hour
	maxTicks      = 20_000
	maxWork       = 5 * time.Second
)

// Bounds on all requests together. A page sends one at a time for each figure.
const (
	maxRunning = 4
	maxWaiting = 200
	maxWait    = 20 * time.Second
)

const runItYourself = "`offsetlab run FILE --html run.html` has no such limit"

// bound refuses a scenario that asks for too much.
func bound(s *spec.Scenario) error {
	var records, bytes, partitions int64
	latest := s.Limit
	for _, n := range s.Topics {
		partitions += int64(n)
	}
	for _, t := range s.Traffic {
		records += int64(t.Records)
		bytes += int64(t.Records) * int64(cmp.Or(t.Size, spec.DefaultRecordSize))
		latest = max(latest, *cmp.Or(t.At, new(time.Duration))+t.Over)
	}
	grown := map[string]int{}
	for _, f := range s.Faults {
		latest = max(latest, *cmp.Or(f.At, new(time.Duration)))
		if topic := s.TopicOf(f); f.Do == spec.AddPartitions && f.To > s.Topics[topic]+grown[topic] {
			partitions += int64(f.To - s.Topics[topic] - grown[topic])
			grown[topic] = f.To - s.Topics[topic]
		}
	}
	for _, b := range []struct {
		what      string
		has, most int64
	}{
		{"records", records, maxRecords}, {"bytes of traffic", bytes, maxBytes}, {"partitions", partitions, maxPartitions},
		{"consumers", int64(len(s.Consumers)), maxConsumers}, {"faults", int64(len(s.Faults)), maxFaults},
		{"simulated seconds", int64(latest.Seconds()), int64(maxSimulated.Seconds())},
	} {
		if b.has > b.most {
			return fmt.Errorf("the scenario has %d %s, and the playground takes %d; %s", b.has, b.what, b.most, runItYourself)
		}
	}
	return nil
}

// boundedWorld caps simulated time, and so the events that a run keeps in
// memory. A run that reaches the cap is inconclusive.
func boundedWorld(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions) (*history.History, error) {
	capped := *s
	capped.Limit = min(cmp.Or(s.Limit, maxSimulated), maxTicks*min(p.Interval, maxSimulated))
	return virtual.Run(ctx, &capped, p, options)
}
