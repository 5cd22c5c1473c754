// Package store defines where a run keeps offsets and output, and has the
// in-memory default. Its subpackages connect to real servers, one each, so
// that importing the simulator pulls in no driver.
package store

import (
	"context"
	"errors"
	"strconv"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A Server hands out stores. It is safe for concurrent use.
type Server interface {
	// Open returns an empty store under a prefix that nothing else uses.
	Open(ctx context.Context) (Store, error)
	// String describes the server, without its password.
	String() string
	Close() error
}

// A Store keeps one run's positions.
type Store interface {
	// Load returns every position, ordered by topic and partition.
	Load(ctx context.Context) ([]history.Position, error)
	Save(ctx context.Context, positions []history.Position) error
	// Drop removes everything that the store created.
	Drop(ctx context.Context) error
}

// A Database is a Store that also holds the run's output, a row per record.
type Database interface {
	Store
	// Write adds the rows and moves the positions in one transaction. If a
	// range does not follow on, it changes nothing and returns ErrRangeRefused.
	Write(ctx context.Context, rows Rows, ranges []Advance) error
	// Rows returns the ids held, in any order, a repeated id once per copy.
	Rows(ctx context.Context) ([]history.Span, error)
}

// Rows are records to write, by id.
type Rows struct {
	IDs []history.Span
	// Upsert replaces a row with the same id instead of adding another. It is
	// the same for every write to one store.
	Upsert bool
}

// An Advance moves a stored position from a range's start to its end.
type Advance struct {
	history.Range
	// First allows the partition to have no position yet.
	First bool
}

// Follows reports whether the range may be applied to a stored position.
func (a Advance) Follows(stored int64, found bool) bool {
	if !found {
		return a.First
	}
	return stored == a.From
}

// ErrRangeRefused means that a transaction would have repeated or skipped records.
var ErrRangeRefused = errors.New("the range does not start at the stored offset")

// OffsetPath is the ZooKeeper node in which Kafka 0.8 keeps a group's position.
func OffsetPath(group string, p history.Partition) string {
	return "/consumers/" + group + "/offsets/" + p.Topic + "/" + strconv.Itoa(int(p.Index))
}
