package stage

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store"
)

var (
	loadParts = []spec.Part{spec.OnStore}
	saveParts = []spec.Part{spec.OnCommit, spec.OnStore}
)

// stores connects the sink and the offset store to memory or to a real server.
type stores struct {
	run       *run
	positions store.Store
	// rows is a real database that holds the output. Without one, the
	// history's Output events are the sink.
	rows   store.Database
	memory store.Memory
}

func (s *stores) open() error {
	s.positions = &s.memory
	server := s.run.options.Store
	if server == nil {
		return nil
	}
	opened, err := server.Open(s.run.ctx)
	if err != nil {
		return err
	}
	s.rows, _ = opened.(store.Database)
	if s.rows == nil && s.run.program.Transactional {
		s.run.history.Notes = append(s.run.history.Notes, fmt.Sprintf("%v cannot hold output, so the transactions stayed in memory", server))
		return opened.Drop(s.run.ctx)
	}
	s.positions = opened
	return nil
}

func (s *stores) drop() error { return s.positions.Drop(context.WithoutCancel(s.run.ctx)) }

// write makes rows and positions durable together. Its only error is store.ErrRangeRefused.
func (s *stores) write(ids []history.Span, ranges []store.Advance) (err error) {
	if s.rows != nil {
		err = s.rows.Write(s.run.ctx, store.Rows{IDs: ids, Upsert: s.run.program.Upsert}, ranges)
	} else if len(ranges) > 0 {
		err = s.memory.Write(s.run.ctx, store.Rows{}, ranges)
	}
	if errors.Is(err, store.ErrRangeRefused) {
		return store.ErrRangeRefused
	}
	s.run.must("writing to the store", err)
	return nil
}

// readBack has a real database say what it holds.
func (s *stores) readBack() {
	if s.rows == nil {
		return
	}
	ids, err := s.rows.Rows(s.run.ctx)
	s.run.must("reading the store", err)
	slices.SortFunc(ids, history.Span.Compare)
	s.run.record(history.Event{Kind: history.Readback, IDs: ids})
}

// A placeStore is world.Store for one place.
type placeStore struct {
	*stores
	place string
}

func (s placeStore) Load() (positions []history.Position, err error) {
	err = s.run.steps.doSubject("load", loadParts, func() (err error) {
		positions, err = s.positions.Load(s.run.ctx)
		s.run.must("reading the store", err)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return positions, nil
}

func (s placeStore) Save(positions []history.Position) error {
	r := s.run
	return r.steps.doSubject("save", saveParts, func() error {
		r.must("writing to the store", s.positions.Save(r.ctx, positions))
		r.record(history.Event{Kind: history.Commit, Name: s.place, Actor: r.actor(), Positions: slices.Clone(positions)})
		return nil
	})
}
