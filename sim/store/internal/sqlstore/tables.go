package sqlstore

import (
	"context"
	"database/sql"
	"slices"
	"strconv"
	"strings"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/internal/remote"
)

// tables is one run's store.Database.
type tables struct {
	*backend
	offsets, appended, upserted string
	// inDoubt is set by a commit that failed. The server may yet apply it, so
	// the tables never go to another run.
	inDoubt bool
}

// A querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// scan calls each after reading a row of the query's result into columns.
func scan(ctx context.Context, from querier, query string, each func(), columns ...any) error {
	rows, err := from.QueryContext(ctx, query)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		each()
	}
	return rows.Err()
}

// transact carries every change, because database/sql may retry a lone
// statement on another connection but never one in a transaction.
func (t *tables) transact(ctx context.Context, change func(*sql.Tx) error) error {
	tx, err := t.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err := change(tx); err != nil {
		_ = tx.Rollback() // it fails only with the connection, which also rolls back
		return err
	}
	if err := tx.Commit(); err != nil {
		t.inDoubt = true
		return err
	}
	return nil
}

func (t *tables) Load(ctx context.Context) ([]history.Position, error) {
	return t.load(ctx, t.db, "")
}

func (t *tables) load(ctx context.Context, from querier, lock string) (positions []history.Position, err error) {
	var p history.Position
	err = scan(ctx, from, "SELECT topic, part, next_offset FROM "+t.offsets+lock,
		func() { positions = append(positions, p) }, &p.Topic, &p.Index, &p.Offset)
	return positions, err
}

func (t *tables) Save(ctx context.Context, positions []history.Position) error {
	return t.transact(ctx, func(tx *sql.Tx) error { return t.save(ctx, tx, positions) })
}

const positionsPerStatement = 200

func (t *tables) save(ctx context.Context, tx *sql.Tx, positions []history.Position) error {
	for batch := range slices.Chunk(positions, positionsPerStatement) {
		args := make([]any, 0, 3*len(batch))
		for _, p := range batch {
			args = append(args, p.Topic, p.Index, p.Offset)
		}
		values := "(?,?,?)" + strings.Repeat(",(?,?,?)", len(batch)-1)
		if _, err := tx.ExecContext(ctx, "REPLACE INTO "+t.offsets+" (topic, part, next_offset) VALUES "+values, args...); err != nil {
			return err
		}
	}
	return nil
}

// Write reads and locks the positions instead of counting the rows that an
// UPDATE affects: for an empty range, MySQL counts none.
func (t *tables) Write(ctx context.Context, rows store.Rows, ranges []store.Advance) error {
	return t.transact(ctx, func(tx *sql.Tx) error {
		stored, err := t.load(ctx, tx, t.dialect.ForUpdate)
		if err != nil {
			return err
		}
		next, err := remote.Advance(stored, ranges)
		if err != nil {
			return err
		}
		if err := t.insert(ctx, tx, rows); err != nil {
			return err
		}
		return t.save(ctx, tx, next)
	})
}

func (t *tables) insert(ctx context.Context, tx *sql.Tx, rows store.Rows) error {
	start := "INSERT INTO " + t.appended
	if rows.Upsert {
		start = "REPLACE INTO " + t.upserted
	}
	var statement []byte
	for batch := range remote.Batches(rows.IDs) {
		statement = append(append(statement[:0], start...), " (id) VALUES "...)
		for _, id := range batch {
			statement = append(strconv.AppendInt(append(statement, '('), int64(id), 10), "),"...)
		}
		if _, err := tx.ExecContext(ctx, string(statement[:len(statement)-1])); err != nil {
			return err
		}
	}
	return nil
}

func (t *tables) Rows(ctx context.Context) (spans []history.Span, err error) {
	var id int64
	for _, source := range []string{t.appended + " ORDER BY seq", t.upserted + " ORDER BY id"} {
		if err := scan(ctx, t.db, "SELECT id FROM "+source, func() { spans = history.AppendID(spans, history.ID(id)) }, &id); err != nil {
			return nil, err
		}
	}
	return spans, nil
}

func (t *tables) Drop(ctx context.Context) error {
	err := t.transact(ctx, func(tx *sql.Tx) error {
		for _, table := range []string{t.offsets, t.appended, t.upserted} {
			if _, err := tx.ExecContext(ctx, "DELETE FROM "+table); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil && !t.inDoubt {
		t.release(t)
	}
	return err
}
