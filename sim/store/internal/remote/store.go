package remote

import (
	"context"
	"errors"
	"sync"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
)

// A guardedStore passes calls to a backend's store one at a time, until it is dropped.
type guardedStore struct {
	server *server
	inner  store.Store

	mu      sync.Mutex
	dropped bool
}

var errDropped = errors.New("the store was dropped")

func (g *guardedStore) call(ctx context.Context, action string, op func(context.Context) error) error {
	return g.server.call(ctx, action, func(ctx context.Context) error {
		g.mu.Lock()
		defer g.mu.Unlock()
		if g.dropped {
			return errDropped
		}
		return op(ctx)
	})
}

func (g *guardedStore) Load(ctx context.Context) (positions []history.Position, err error) {
	err = g.call(ctx, "load positions", func(ctx context.Context) (err error) {
		positions, err = g.inner.Load(ctx)
		return err
	})
	history.SortPositions(positions)
	return positions, err
}

func (g *guardedStore) Save(ctx context.Context, positions []history.Position) error {
	return g.call(ctx, "save positions", func(ctx context.Context) error { return g.inner.Save(ctx, positions) })
}

// Drop works even when ctx has ended, as it has after Ctrl-C.
func (g *guardedStore) Drop(ctx context.Context) error {
	g.server.calls.RLock()
	defer g.server.calls.RUnlock()
	return g.server.explain("clean up", g.drop(context.WithoutCancel(ctx)))
}

func (g *guardedStore) drop(ctx context.Context) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.dropped {
		return nil
	}
	if err := g.inner.Drop(ctx); err != nil {
		return err
	}
	g.dropped = true
	g.server.mu.Lock()
	defer g.server.mu.Unlock()
	delete(g.server.open, g)
	return nil
}

type guardedDatabase struct {
	*guardedStore
	database store.Database
}

func (g guardedDatabase) Write(ctx context.Context, rows store.Rows, ranges []store.Advance) error {
	return g.call(ctx, "write", func(ctx context.Context) error { return g.database.Write(ctx, rows, ranges) })
}

func (g guardedDatabase) Rows(ctx context.Context) (spans []history.Span, err error) {
	err = g.call(ctx, "read rows", func(ctx context.Context) (err error) {
		spans, err = g.database.Rows(ctx)
		return err
	})
	return spans, err
}
