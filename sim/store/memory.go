package store

import (
	"context"
	"maps"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// Memory is the default Database. Like ZooKeeper, it keeps each position
// under its OffsetPath. The zero value is empty and ready for one goroutine.
type Memory struct {
	nodes  map[string]history.Position
	rows   []history.Span
	upsert bool
}

const memoryGroup = "offsetlab"

// Load implements Store.
func (m *Memory) Load(context.Context) ([]history.Position, error) {
	positions := slices.Collect(maps.Values(m.nodes))
	history.SortPositions(positions)
	return positions, nil
}

// Save implements Store.
func (m *Memory) Save(_ context.Context, positions []history.Position) error {
	for _, p := range positions {
		m.set(p)
	}
	return nil
}

func (m *Memory) set(p history.Position) {
	if m.nodes == nil {
		m.nodes = map[string]history.Position{}
	}
	m.nodes[OffsetPath(memoryGroup, p.Partition)] = p
}

// Write implements Database.
func (m *Memory) Write(_ context.Context, rows Rows, ranges []Advance) error {
	for _, r := range ranges {
		if stored, found := m.nodes[OffsetPath(memoryGroup, r.Partition)]; !r.Follows(stored.Offset, found) {
			return ErrRangeRefused
		}
	}
	for _, r := range ranges {
		m.set(history.Position{Partition: r.Partition, Offset: r.Until})
	}
	m.rows, m.upsert = append(m.rows, rows.IDs...), rows.Upsert
	return nil
}

// Rows implements Database.
func (m *Memory) Rows(context.Context) ([]history.Span, error) {
	if !m.upsert {
		return slices.Clone(m.rows), nil
	}
	var distinct history.Set
	for _, s := range m.rows {
		distinct.Add(s)
	}
	return distinct, nil
}

// Drop implements Store.
func (m *Memory) Drop(context.Context) error {
	*m = Memory{}
	return nil
}
