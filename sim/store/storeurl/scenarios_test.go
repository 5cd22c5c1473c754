package storeurl_test

import (
	"context"
	"sync/atomic"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/store"
)

// countingServer shows that a run did use the server.
type countingServer struct {
	store.Server
	opened atomic.Int64
}

func (s *countingServer) Open(ctx context.Context) (store.Store, error) {
	s.opened.Add(1)
	return s.Server.Open(ctx)
}

func TestCoreScenariosAgreeWithMemory(t *testing.T) {
	core := scenarios.Set(scenarios.CoreSet)
	if len(core) == 0 {
		t.Fatal("there are no core scenarios")
	}
	forEach(t, realStores, func(t *testing.T, kind string) {
		connected := serverOf(t, kind)
		for _, entry := range core {
			t.Run(entry.Name, func(t *testing.T) {
				server := &countingServer{Server: connected}
				want, got := outcomes(t, entry, nil), outcomes(t, entry, server)
				if o, runs := want["direct-atomic"]; runs && kind == "zookeeper" {
					o.Notes = append(o.Notes, connected.String()+" cannot hold output, so the transactions stayed in memory")
					want["direct-atomic"] = o
				}
				if diff := cmp.Diff(want, got); diff != "" {
					t.Errorf("outcomes (-memory +%s):\n%s", kind, diff)
				}
				if opened := server.opened.Load(); opened != int64(len(got)) {
					t.Errorf("%d consumers opened %d stores", len(got), opened)
				}
			})
		}
	})
}

// outcomes gives each consumer's verdict, counts, findings and causes.
func outcomes(t *testing.T, entry scenarios.Entry, server store.Server) map[string]check.Outcome {
	t.Helper()
	scenario, err := entry.Load()
	must(t, err)
	report, err := sim.Run(t.Context(), scenario, scenarios.Consumers(), sim.Options{Store: server})
	must(t, err)
	byConsumer := map[string]check.Outcome{}
	for _, result := range report.Results {
		byConsumer[result.Consumer] = result.Outcome
	}
	return byConsumer
}
