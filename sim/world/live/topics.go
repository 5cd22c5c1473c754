package live

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/link"
	"github.com/offsetlab/offsetlab/sim/internal/stage"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

// Topics are a scenario's topics, filled with the records that come before the
// consumer starts. If there are no others, and no fault hits the cluster, runs
// can follow one another on them, each as a new group.
type Topics struct {
	world    World
	scenario *spec.Scenario
	brokers  brokers
	backlog  []history.Event
	record   func(history.Event)
	spent    bool
}

// brokers are embedded or remote.
type brokers interface {
	stage.Cluster
	Reach() link.Config
	Consumer(readCommitted bool) link.Config
	Close()
}

// Open sets up a valid scenario's topics, for as long as ctx lasts. The caller must Close them.
func (w World) Open(ctx context.Context, s *spec.Scenario) (_ *Topics, err error) {
	t := &Topics{world: w, scenario: s}
	t.record = func(e history.Event) { t.backlog = append(t.backlog, e) }
	record := func(e history.Event) { t.record(e) }
	if w.Server != nil {
		t.brokers, err = w.Server.New(ctx, s, record)
	} else {
		t.brokers, err = embed(s, record)
	}
	if err != nil {
		return nil, err
	}
	if err := t.brokers.Advance(0); err != nil {
		t.Close()
		return nil, fmt.Errorf("producing: %w", err)
	}
	return t, nil
}

// Close removes the topics and their groups.
func (t *Topics) Close() { t.brokers.Close() }

// Reach tells another client how to connect, and what the brokers call a topic of the scenario.
func (t *Topics) Reach(topic string) (options []kgo.Opt, name string) {
	config := t.brokers.Reach()
	return slices.Clone(config.Options), config.Prefix + topic
}

// Run plays the rest of the scenario to a program. observe may be nil.
func (t *Topics) Run(ctx context.Context, p *world.Program, options world.RunOptions, observe Observer) (h *history.History, err error) {
	if t.spent {
		return nil, errors.New("an earlier run has changed the topics")
	}
	_, t.spent = t.brokers.NextArrival(nil)
	t.spent = t.spent || slices.ContainsFunc(t.scenario.Faults, func(f spec.Fault) bool { return cluster.Handles(f.Do) })

	client, err := t.connect(ctx, p)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	folder, err := os.MkdirTemp(t.world.Dir, "offsetlab-")
	if err != nil {
		return nil, err
	}
	var disks []*disk
	defer func() {
		for _, d := range disks {
			if err == nil {
				err = d.failure()
			}
		}
		if err = errors.Join(err, os.RemoveAll(folder)); err != nil {
			h = nil
		}
	}()
	platform := stage.Platform{
		WallClock: !t.world.VirtualClock,
		Observe:   observe,
		Disk: func(area world.Area) (stage.Disk, error) {
			d := &disk{dir: filepath.Join(folder, string(area)), fsync: t.world.Fsync, files: map[string]*file{}}
			disks = append(disks, d)
			return d, os.Mkdir(d.dir, 0o700)
		},
		Connect: func(record func(history.Event)) (stage.Cluster, stage.Client, error) {
			t.record = record
			for _, e := range t.backlog {
				record(e)
			}
			return t.brokers, client, nil
		},
	}
	if t.world.VirtualClock {
		platform.Latency = virtual.Latency
	}
	return stage.Run(ctx, t.scenario, p, platform, options)
}

// connect returns once the group has a coordinator, which takes a new cluster
// seconds that are no part of a run.
func (t *Topics) connect(ctx context.Context, p *world.Program) (*link.Link, error) {
	client, err := link.New(ctx, t.brokers.Consumer(!p.ReadUncommitted))
	if err != nil {
		return nil, err
	}
	if _, err := client.Committed(nil); err != nil {
		client.Close()
		return nil, fmt.Errorf("finding the group's coordinator: %w", err)
	}
	return client, nil
}
