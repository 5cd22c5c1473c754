// Package sqlstore is the store.Database that SQLite and MySQL share.
//
// A run has three tables to itself. Creating tables costs more than a short
// run does, so Drop empties them for the next run, and Close drops them.
package sqlstore

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

// A Dialect is the SQL that differs between servers.
type Dialect struct {
	Name         string // a column type for text that compares byte by byte
	Serial       string // a column type for a primary key that numbers rows itself
	TableOptions string
	ForUpdate    string // makes a SELECT lock what it reads
}

// New returns a backend that owns db.
func New(db *sql.DB, dialect Dialect) remote.Backend { return &backend{db: db, dialect: dialect} }

type backend struct {
	db      *sql.DB
	dialect Dialect

	mu      sync.Mutex
	created []string // every table that exists, or may
	idle    []*tables
}

func (b *backend) Ping(ctx context.Context) error { return b.db.PingContext(ctx) }

func (b *backend) Open(ctx context.Context) (store.Store, error) {
	if t := b.reuse(); t != nil {
		return t, nil
	}
	prefix := remote.NewPrefix()
	t := &tables{backend: b, offsets: prefix + "_offsets", appended: prefix + "_appended", upserted: prefix + "_upserted"}
	for _, table := range []struct{ name, columns string }{
		{t.offsets, "topic " + b.dialect.Name + " NOT NULL, part INTEGER NOT NULL, next_offset BIGINT NOT NULL, PRIMARY KEY (topic, part)"},
		{t.appended, "seq " + b.dialect.Serial + ", id BIGINT NOT NULL"},
		{t.upserted, "id BIGINT NOT NULL PRIMARY KEY"},
	} {
		b.mu.Lock()
		b.created = append(b.created, table.name) // first, in case only the reply is lost
		b.mu.Unlock()
		if _, err := b.db.ExecContext(ctx, "CREATE TABLE "+table.name+" ("+table.columns+")"+b.dialect.TableOptions); err != nil {
			return nil, err
		}
	}
	return t, nil
}

func (b *backend) reuse() *tables {
	b.mu.Lock()
	defer b.mu.Unlock()
	last := len(b.idle) - 1
	if last < 0 {
		return nil
	}
	t := b.idle[last]
	b.idle = b.idle[:last]
	return t
}

func (b *backend) release(t *tables) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle = append(b.idle, t)
}

func (b *backend) Close() error {
	for i, table := range b.created {
		if _, err := b.db.Exec("DROP TABLE IF EXISTS " + table); err != nil {
			return errors.Join(fmt.Errorf("tables %v remain: %w", b.created[i:], err), b.db.Close())
		}
	}
	return b.db.Close()
}
