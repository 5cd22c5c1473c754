package live

import (
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/link"
	"github.com/offsetlab/offsetlab/sim/spec"
)

const embeddedGroup = "offsetlab-"

// embedded is kfake on loopback.
type embedded struct {
	*cluster.Cluster
	config link.Config
	groups int
}

func embed(s *spec.Scenario, record func(history.Event)) (*embedded, error) {
	c, err := cluster.New(s, cluster.Options{Record: record, Group: embeddedGroup + "1", Loopback: true})
	if err != nil {
		return nil, err
	}
	has := func(actions ...spec.Action) bool {
		return slices.ContainsFunc(s.Faults, func(f spec.Fault) bool { return slices.Contains(actions, f.Do) })
	}
	config := link.Config{Options: []kgo.Opt{kgo.SeedBrokers(c.Addrs()...)}, Topics: s.TopicNames(), Compacted: has(spec.Compact)}
	// The brokers' trouble is the consumer's only if the scenario causes some.
	if !has(spec.BrokerDown, spec.CutNetwork, spec.MoveLeader, spec.MoveCoordinator) {
		config.Patience = remote.DefaultTimeout
	}
	return &embedded{Cluster: c, config: config}, nil
}

func (e *embedded) Reach() link.Config { return e.config }

func (e *embedded) Consumer(readCommitted bool) link.Config {
	e.groups++
	config := e.config
	config.Group, config.ReadCommitted = embeddedGroup+strconv.Itoa(e.groups), readCommitted
	config.Readable = e.Client(config.Group, readCommitted).Readable
	return config
}
