// Package remote holds what every real store shares: URLs that keep their
// password, prefixes, and cleaning up whatever happens.
package remote

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
)

const (
	// ConnectTimeout bounds the wait for a server's first answer.
	ConnectTimeout = 5 * time.Second
	// ReplyTimeout bounds the wait for any later one.
	ReplyTimeout = time.Minute
)

// A Backend is the part of a store.Server that depends on the driver. Its
// stores serve one call at a time, and none after a successful Drop.
type Backend interface {
	// Ping returns once ctx's deadline has passed, at the latest.
	Ping(ctx context.Context) error
	Open(ctx context.Context) (store.Store, error)
	Close() error
}

// NewPrefix returns a name that nothing else uses, valid in every store.
func NewPrefix() string { return "offsetlab_" + strings.ToLower(rand.Text()[:16]) }

// Connect checks that the backend answers and may be written to, and returns
// it as a Server called name whose errors never hold the password. On failure
// it closes the backend.
func Connect(ctx context.Context, backend Backend, name, password string) (store.Server, error) {
	s := &server{backend: backend, name: name, password: password, open: map[*guardedStore]bool{}}
	if err := s.probe(ctx); err != nil {
		_ = s.Close() // its error would only repeat the cause
		return nil, err
	}
	return s, nil
}

type server struct {
	backend        Backend
	name, password string

	calls  sync.RWMutex // read-held by each call, so that Close waits for them
	closed bool

	mu   sync.Mutex
	open map[*guardedStore]bool
}

var errClosed = errors.New("the connection is closed")

func (s *server) probe(ctx context.Context) error {
	limited, cancel := context.WithTimeout(ctx, ConnectTimeout)
	defer cancel()
	if err := s.backend.Ping(limited); err != nil {
		if deadline, _ := limited.Deadline(); ctx.Err() != nil {
			err = ctx.Err()
		} else if !time.Now().Before(deadline) {
			err = fmt.Errorf("no answer within %v", ConnectTimeout)
		}
		return s.explain("connect", err)
	}
	trial, err := s.Open(ctx)
	if err != nil {
		return err
	}
	if err := trial.Save(ctx, []history.Position{{Partition: history.Partition{Topic: "probe"}}}); err != nil {
		return err
	}
	return trial.Drop(ctx)
}

func (s *server) String() string { return s.name }

// explain says which server failed to do what.
func (s *server) explain(action string, err error) error {
	if err == nil || errors.Is(err, store.ErrRangeRefused) {
		return err
	}
	// A server may quote the command that it rejects.
	if s.password != "" && strings.Contains(err.Error(), s.password) {
		err = redacted{err, s.password}
	}
	return fmt.Errorf("%s: cannot %s: %w", s.name, action, err)
}

// redacted has no Unwrap, which would hand out the original text.
type redacted struct {
	cause    error
	password string
}

func (r redacted) Error() string        { return strings.ReplaceAll(r.cause.Error(), r.password, "***") }
func (r redacted) Is(target error) bool { return errors.Is(r.cause, target) }

// call runs op unless ctx has ended. Once begun, op is not cancelled: an
// abandoned write could reach the server after the Drop meant to remove it.
func (s *server) call(ctx context.Context, action string, op func(context.Context) error) error {
	if err := ctx.Err(); err != nil {
		return s.explain(action, err)
	}
	s.calls.RLock()
	defer s.calls.RUnlock()
	if s.closed {
		return s.explain(action, errClosed)
	}
	return s.explain(action, op(context.WithoutCancel(ctx)))
}

func (s *server) Open(ctx context.Context) (store.Store, error) {
	guarded := &guardedStore{server: s}
	err := s.call(ctx, "open a store", func(ctx context.Context) (err error) {
		if guarded.inner, err = s.backend.Open(ctx); err != nil {
			return err
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		s.open[guarded] = true
		return nil
	})
	if err != nil {
		return nil, err
	}
	if database, ok := guarded.inner.(store.Database); ok {
		return guardedDatabase{guarded, database}, nil
	}
	return guarded, nil
}

// Close drops every store that is still open.
func (s *server) Close() error {
	s.calls.Lock()
	defer s.calls.Unlock()
	if s.closed {
		return nil
	}
	s.closed = true
	var errs []error
	for _, guarded := range slices.Collect(maps.Keys(s.open)) {
		errs = append(errs, guarded.drop(context.Background()))
	}
	return s.explain("clean up", errors.Join(append(errs, s.backend.Close())...))
}
