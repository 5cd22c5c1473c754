package live_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world/live"
)

// brokersVariable names a real cluster for the tests that otherwise use kfake as one.
const brokersVariable = "OFFSETLAB_TEST_BROKERS"

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// newWorld fails the test if a run leaves a file behind.
func newWorld(t *testing.T) live.World {
	t.Helper()
	dir := t.TempDir()
	t.Cleanup(func() {
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("runs left %v behind", left)
		}
	})
	return live.World{Dir: dir}
}

func startFake(t *testing.T) *kfake.Cluster {
	t.Helper()
	fake, err := kfake.NewCluster()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fake.Close)
	return fake
}

func connect(t *testing.T) *remote.Server {
	t.Helper()
	brokers := strings.Split(os.Getenv(brokersVariable), ",")
	if brokers[0] == "" {
		brokers = startFake(t).ListenAddrs()
	}
	server, err := remote.Connect(t.Context(), remote.Config{Brokers: brokers})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})
	return server
}

func run(t *testing.T, s *spec.Scenario, options sim.Options) *sim.Report {
	t.Helper()
	report, err := sim.Run(t.Context(), s, scenarios.Offered(), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// names lists a cluster's topics and groups.
func names(t *testing.T, fake *kfake.Cluster) []string {
	t.Helper()
	admin, err := kadm.NewOptClient(kgo.SeedBrokers(fake.ListenAddrs()...))
	if err != nil {
		t.Fatal(err)
	}
	defer admin.Close()
	topics, topicsErr := admin.ListTopics(t.Context())
	groups, groupsErr := admin.ListGroups(t.Context())
	if err := errors.Join(topicsErr, groupsErr); err != nil {
		t.Fatal(err)
	}
	return append(topics.Names(), groups.Groups()...)
}
