package sqlite

import (
	"context"
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/examples/internal/expect"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

// Each trial has a database of its own, so they can run side by side.
var options = []simtest.Option{simtest.SetUp(create), simtest.ReadBack(list), simtest.Parallel(12)}

func TestRight(t *testing.T) {
	t.Parallel()
	simtest.Check(t, simtest.ExactlyOnce, consumer(AdvanceIfNew), options...)
}

func TestWrongUnfenced(t *testing.T) {
	t.Parallel()
	expect.Caught(t, check.Zombie, simtest.ExactlyOnce, consumer(AdvanceAlways), options...)
}

func consumer(advance Advance) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		// The ledger has no unique key, so a repeat shows.
		insert := func(ctx context.Context, tx *sql.Tx, value []byte) error {
			if err := env.Output(ctx, value); err != nil { // lets the harness hold or fail the write
				return err
			}
			_, err := tx.ExecContext(ctx, `INSERT INTO ledger VALUES (?)`, string(value))
			return err
		}
		return withDB(env.Dir, func(db *sql.DB) error { return Consume(ctx, db, advance, insert, env.KgoOptions()...) })
	}
}

func create(ctx context.Context, trial simtest.Trial) error {
	return withDB(trial.Dir, func(db *sql.DB) error {
		_, err := db.ExecContext(ctx, Schema+`CREATE TABLE ledger (entry TEXT)`)
		return err
	})
}

func list(ctx context.Context, trial simtest.Trial) ([]string, error) {
	var entries string
	err := withDB(trial.Dir, func(db *sql.DB) error {
		return db.QueryRowContext(ctx, `SELECT coalesce(group_concat(entry, ' '), '') FROM ledger`).Scan(&entries)
	})
	return strings.Fields(entries), err
}

func withDB(dir string, use func(*sql.DB) error) error {
	db, err := Open(filepath.Join(dir, "ledger.db"))
	if err != nil {
		return err
	}
	defer db.Close()
	return use(db)
}
