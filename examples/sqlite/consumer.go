// Package sqlite applies each record to a SQLite database exactly once, by
// keeping its offsets in the same transaction as its output.
package sqlite

import (
	"context"
	"database/sql"

	"github.com/twmb/franz-go/pkg/kgo"
	_ "modernc.org/sqlite" // the driver
)

// Schema creates the table of offsets.
const Schema = `CREATE TABLE IF NOT EXISTS offsets (topic TEXT, part INTEGER, next INTEGER, PRIMARY KEY (topic, part));`

// Open opens a database that several instances can share.
func Open(path string) (*sql.DB, error) {
	return sql.Open("sqlite", path+"?_pragma=busy_timeout(5000)&_pragma=journal_mode(wal)&_txlock=immediate")
}

// Apply makes one record's change to the database. It need not be idempotent.
type Apply func(ctx context.Context, tx *sql.Tx, value []byte) error

// Advance stores the offset after a record, and reports whether to apply the record.
type Advance func(context.Context, *sql.Tx, *kgo.Record) (bool, error)

// Consume runs until ctx ends. The group shares out the partitions, and the
// database says where each resumes.
func Consume(ctx context.Context, db *sql.DB, advance Advance, apply Apply, opts ...kgo.Opt) error {
	resume := func(ctx context.Context, assigned offsets) (offsets, error) { return stored(ctx, db, assigned) }
	client, err := kgo.NewClient(append(opts,
		kgo.DisableAutoCommit(), kgo.AdjustFetchOffsetsFn(resume), kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.BlockRebalanceOnPoll())...)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()
	for ctx.Err() == nil {
		fetches := client.PollRecords(ctx, 500)
		if err := fetches.Err(); err != nil {
			return err
		}
		if err := store(ctx, db, advance, apply, fetches.Records()); err != nil {
			return err
		}
		client.AllowRebalance()
	}
	return nil
}

type offsets = map[string]map[int32]kgo.Offset

func stored(ctx context.Context, db *sql.DB, assigned offsets) (offsets, error) {
	for topic, partitions := range assigned {
		for partition := range partitions {
			var next int64
			row := db.QueryRowContext(ctx, `SELECT coalesce(max(next), 0) FROM offsets WHERE topic = ? AND part = ?`, topic, partition)
			if err := row.Scan(&next); err != nil {
				return nil, err
			}
			partitions[partition] = kgo.NewOffset().At(next)
		}
	}
	return assigned, nil
}

func store(ctx context.Context, db *sql.DB, advance Advance, apply Apply, records []*kgo.Record) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, record := range records {
		fresh, err := advance(ctx, tx, record)
		if err == nil && fresh {
			err = apply(ctx, tx, record.Value)
		}
		if err != nil {
			return err
		}
	}
	return tx.Commit()
}
