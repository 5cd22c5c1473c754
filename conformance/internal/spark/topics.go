package spark

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// topics are one run's part of the broker. There, every name starts with prefix.
type topics struct {
	brokers  string
	client   *kgo.Client
	admin    *kadm.Client
	scenario *spec.Scenario
	prefix   string
	streams  []history.Partition
	sent     []int64 // by stream
	unsent   []record
}

func newClient(brokers string, options ...kgo.Opt) (*kgo.Client, error) {
	return kgo.NewClient(append(options, kgo.SeedBrokers(brokers), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ProducerLinger(0), kgo.MetadataMinAge(100*time.Millisecond), kgo.RecordDeliveryTimeout(patience))...)
}

func createTopics(ctx context.Context, brokers, dir string, s *spec.Scenario) (*topics, error) {
	client, err := newClient(brokers)
	if err != nil {
		return nil, err
	}
	t := &topics{brokers: brokers, client: client, admin: kadm.NewClient(client), scenario: s, prefix: filepath.Base(dir) + "."}
	for _, name := range s.TopicNames() {
		if _, err := t.admin.CreateTopic(ctx, int32(s.Topics[name]), 1, nil, t.prefix+name); err != nil {
			t.close()
			return nil, fmt.Errorf("creating topic %s: %w", name, err)
		}
		for index := range int32(s.Topics[name]) {
			t.streams = append(t.streams, history.Partition{Topic: name, Index: index})
		}
	}
	t.sent = make([]int64, len(t.streams))
	for i := range s.Traffic {
		t.schedule(&s.Traffic[i])
	}
	slices.SortStableFunc(t.unsent, func(a, b record) int { return cmp.Compare(a.due, b.due) })
	return t, nil
}

func (t *topics) close() { t.client.Close() }

func (t *topics) group() string { return t.prefix + "group" }

func (t *topics) deleteRecords(ctx context.Context, f spec.Fault, report func(history.Event)) error {
	var offsets kadm.Offsets
	deleted := history.Event{Kind: history.Delete}
	for _, p := range t.streams {
		if p.Topic == t.scenario.TopicOf(f) && (f.Partition == nil || *f.Partition == int(p.Index)) {
			offsets.AddOffset(t.prefix+p.Topic, p.Index, f.Below, -1)
			deleted.Positions = append(deleted.Positions, history.Position{Partition: p, Offset: f.Below})
		}
	}
	results, err := t.admin.DeleteRecords(ctx, offsets)
	if err := errors.Join(err, results.Error()); err != nil {
		return fmt.Errorf("deleting records: %w", err)
	}
	report(deleted)
	return nil
}

// committed returns the group's offsets.
func (t *topics) committed(ctx context.Context) ([]history.Position, error) {
	offsets, err := t.admin.FetchOffsets(ctx, t.group())
	if err := errors.Join(err, offsets.Error()); err != nil {
		return nil, fmt.Errorf("reading the group's offsets: %w", err)
	}
	var positions []history.Position
	offsets.Each(func(o kadm.OffsetResponse) {
		positions = append(positions, history.Position{Partition: history.Partition{Topic: o.Topic, Index: o.Partition}, Offset: o.At})
	})
	return t.fromCluster(positions), nil
}

// fromCluster gives positions the scenario's topic names, and sorts them.
func (t *topics) fromCluster(positions []history.Position) []history.Position {
	for i := range positions {
		positions[i].Topic = strings.TrimPrefix(positions[i].Topic, t.prefix)
	}
	history.SortPositions(positions)
	return positions
}
