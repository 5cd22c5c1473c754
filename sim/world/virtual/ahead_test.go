package virtual_test

import (
	"context"
	"fmt"
	"reflect"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

// bothWays is a world.Runner that fails if sending ahead changes the history.
func bothWays(ctx context.Context, s *spec.Scenario, p *world.Program, options world.RunOptions) (*history.History, error) {
	options.Steps = true
	want, err := virtual.RunWith(ctx, s, p, options, false)
	if err != nil {
		return nil, err
	}
	got, err := virtual.RunWith(ctx, s, p, options, true)
	if err == nil && !reflect.DeepEqual(want, got) { // many times faster than a diff
		err = fmt.Errorf("sending ahead changed the history (-without +with):\n%s", cmp.Diff(want, got))
	}
	return got, err
}

var aheadScenarios = map[string]string{
	"trickle": `
topics: {orders: 3}
traffic: [{topic: orders, records: 4}, {topic: orders, records: 24, at: 1s, over: 12s}]`,
	"keys and limits": `
topics: {orders: 2, audit: 1}
traffic:
  - {topic: orders, records: 30, at: 0s, over: 9s, keys: 5, size: 5000}
  - {topic: audit, partition: 0, records: 20, at: 6s}
config: {receivers: 2, spark.streaming.receiver.maxRate: 5, spark.streaming.kafka.maxRatePerPartition: 2}`,
	"a log that changes": `
topics: {orders: 1}
traffic: [{topic: orders, records: 20, at: 1s, over: 20s}]
faults: [{do: recreate-topic, topic: orders, at: 11s}, {do: delete-records, topic: orders, below: 9, after: fetch}]`,
}

// A session, unlike sim.Explore, spends no time on shrinking.
func TestSendingAheadChangesNoHistory(t *testing.T) {
	const shards, randomPlans = 100, 20
	for name, text := range aheadScenarios {
		s, err := spec.Parse(name, []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		for _, consumer := range []string{"receiver", "receiver-wal", "direct-auto", "structured"} {
			session := explore.Session{Subject: explore.Subject{Name: consumer,
				Run: func(ctx context.Context, s *spec.Scenario, _ bool) (*history.History, error) {
					report, err := sim.Run(ctx, s, scenarios.Consumers(), sim.Options{World: bothWays, Consumers: []string{consumer}})
					if err != nil {
						return nil, err
					}
					return report.Results[0].History, nil
				},
			}}
			if _, err := session.Search(t.Context(), s, explore.Plan{Shard: 1, Shards: shards, Random: randomPlans * shards}); err != nil {
				t.Errorf("%s: %v", name, err)
			}
		}
	}
}
