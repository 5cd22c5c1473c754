package spark

import (
	"bytes"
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
	client   *kgo.Client
	admin    *kadm.Client
	scenario *spec.Scenario
	prefix   string
	streams  []history.Partition
	sent     []int64 // by stream
	unsent   []record
}

// A record is one of the scenario's traffic.
type record struct {
	due    time.Duration
	stream int
	size   int
	mark   byte
}

func createTopics(ctx context.Context, brokers, dir string, s *spec.Scenario) (*topics, error) {
	client, err := kgo.NewClient(kgo.SeedBrokers(brokers), kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ProducerLinger(0), kgo.MetadataMinAge(100*time.Millisecond), kgo.RecordDeliveryTimeout(patience))
	if err != nil {
		return nil, err
	}
	t := &topics{client: client, admin: kadm.NewClient(client), scenario: s, prefix: filepath.Base(dir) + "."}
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
	for _, traffic := range s.Traffic {
		t.schedule(traffic)
	}
	slices.SortStableFunc(t.unsent, func(a, b record) int { return cmp.Compare(a.due, b.due) })
	return t, nil
}

func (t *topics) close() { t.client.Close() }

func (t *topics) group() string { return t.prefix + "group" }

func (t *topics) schedule(traffic spec.Traffic) {
	first := slices.Index(t.streams, history.Partition{Topic: traffic.Topic})
	for i := range traffic.Records {
		r := record{due: -1, size: cmp.Or(traffic.Size, spec.DefaultRecordSize), mark: history.SoundMark}
		if traffic.At != nil {
			r.due = *traffic.At + time.Duration(i)*traffic.Over/time.Duration(traffic.Records)
		}
		if r.stream = first + i%t.scenario.Topics[traffic.Topic]; traffic.Partition != nil {
			r.stream = first + *traffic.Partition
		}
		if traffic.Poison != nil && *traffic.Poison == i {
			r.mark = history.PoisonMark
		}
		t.unsent = append(t.unsent, r)
	}
}

func (t *topics) sending() bool { return len(t.unsent) > 0 }

// send produces the records that are due, and reports the offsets that the broker gave them.
func (t *topics) send(ctx context.Context, now time.Duration, report func(history.Event)) error {
	due := make([][]*kgo.Record, len(t.streams))
	for ; t.sending() && t.unsent[0].due <= now; t.unsent = t.unsent[1:] {
		r, to := t.unsent[0], t.streams[t.unsent[0].stream]
		value := append(history.NewID(r.stream, t.sent[r.stream]).AppendToken(nil), r.mark)
		value = append(value, bytes.Repeat([]byte{'.'}, max(r.size-len(value), 0))...)
		due[r.stream] = append(due[r.stream], &kgo.Record{Topic: t.prefix + to.Topic, Partition: to.Index, Value: value})
		t.sent[r.stream]++
	}
	if err := t.client.ProduceSync(ctx, slices.Concat(due...)...).FirstErr(); err != nil {
		return fmt.Errorf("producing: %w", err)
	}
	for stream, records := range due {
		if n := len(records); n > 0 {
			until := history.NewID(stream, t.sent[stream])
			report(history.Event{Kind: history.Produce, Since: now, Until: now,
				IDs:    []history.Span{{From: until - history.ID(n), Until: until}},
				Ranges: []history.Range{{Partition: t.streams[stream], From: records[0].Offset, Until: records[n-1].Offset + 1}}})
		}
	}
	return nil
}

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
	slices.SortFunc(positions, func(a, b history.Position) int { return a.Compare(b.Partition) })
	return positions
}
