package link

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

func (l *Link) isolation() int8 { return wire.Isolation(l.config.ReadCommitted) }

// Partitions lists the partitions of the scenario's topics, in order.
func (l *Link) Partitions() (partitions []history.Partition, err error) {
	err = l.Try(func(ctx context.Context) error {
		leaders, err := l.askLeaders(ctx)
		partitions = slices.SortedFunc(maps.Keys(leaders), history.Partition.Compare)
		return err
	})
	return partitions, err
}

// Earliest returns the first offset of each partition, in order.
func (l *Link) Earliest(partitions []history.Partition) ([]history.Position, error) {
	return l.list(partitions, wire.EarliestTime)
}

// Latest returns the end of each partition, in order: the last stable offset
// for a link that reads committed records.
func (l *Link) Latest(partitions []history.Partition) ([]history.Position, error) {
	return l.list(partitions, wire.LatestTime)
}

func (l *Link) list(partitions []history.Partition, timestamp int64) ([]history.Position, error) {
	positions := make([]history.Position, len(partitions))
	err := l.Try(func(ctx context.Context) error {
		return l.AtLeaders(ctx, len(partitions), func(i int) history.Partition { return partitions[i] }, func(node int32, indexes []int) error {
			req, asked := kmsg.NewPtrListOffsetsRequest(), map[history.Partition]int{}
			req.ReplicaID, req.IsolationLevel = wire.ConsumerReplica, l.isolation()
			for n, i := range indexes {
				p := partitions[i]
				if n == 0 || partitions[indexes[n-1]].Topic != p.Topic {
					req.Topics = append(req.Topics, kmsg.ListOffsetsRequestTopic{Topic: l.Topic(p.Topic)})
				}
				t := &req.Topics[len(req.Topics)-1]
				t.Partitions = append(t.Partitions, kmsg.ListOffsetsRequestTopicPartition{Partition: p.Index, CurrentLeaderEpoch: -1, Timestamp: timestamp})
				asked[p] = i
			}
			resp, err := req.RequestWith(ctx, l.Client.Broker(int(node)))
			if err != nil {
				return err
			}
			for _, t := range resp.Topics {
				for _, answer := range t.Partitions {
					p := l.partition(t.Topic, answer.Partition)
					if err := kerr.ErrorForCode(answer.ErrorCode); err != nil {
						return fmt.Errorf("%v: %w", p, err)
					}
					if i, ok := asked[p]; ok {
						positions[i] = history.Position{Partition: p, Offset: answer.Offset}
						delete(asked, p)
					}
				}
			}
			if len(asked) > 0 {
				return Final{errors.New("the broker left a partition out of its answer")}
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return positions, nil
}

// Committed returns, in order, the group's positions for the partitions that have one.
func (l *Link) Committed(partitions []history.Partition) (positions []history.Position, err error) {
	var stored kadm.OffsetResponses
	err = l.Try(func(ctx context.Context) (err error) {
		l.requests.Add(1)
		if stored, err = kadm.NewClient(l.Client).FetchOffsets(ctx, l.config.Group); errors.Is(err, kerr.GroupIDNotFound) {
			return nil
		} else if err != nil {
			return fmt.Errorf("group %s: %w", l.config.Group, err)
		}
		return stored.Error()
	})
	if err != nil {
		return nil, err
	}
	for _, p := range partitions {
		if found, ok := stored.Lookup(l.Topic(p.Topic), p.Index); ok && found.At >= 0 {
			positions = append(positions, history.Position{Partition: p, Offset: found.At})
		}
	}
	return positions, nil
}

// Commit stores positions for the group, which it does not join.
func (l *Link) Commit(positions []history.Position) error {
	if len(positions) == 0 {
		return nil
	}
	var offsets kadm.Offsets
	for _, p := range positions {
		offsets.AddOffset(l.Topic(p.Topic), p.Index, p.Offset, -1)
	}
	return l.Try(func(ctx context.Context) error {
		l.requests.Add(1)
		return kadm.NewClient(l.Client).CommitAllOffsets(ctx, l.config.Group, offsets)
	})
}
