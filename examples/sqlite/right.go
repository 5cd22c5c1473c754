package sqlite

import (
	"context"
	"database/sql"

	"github.com/twmb/franz-go/pkg/kgo"
)

// AdvanceIfNew passes over a record that any instance has already applied.
func AdvanceIfNew(ctx context.Context, tx *sql.Tx, record *kgo.Record) (bool, error) {
	result, err := tx.ExecContext(ctx,
		`INSERT INTO offsets VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET next = excluded.next WHERE next < excluded.next`,
		record.Topic, record.Partition, record.Offset+1)
	if err != nil {
		return false, err
	}
	changed, err := result.RowsAffected()
	return changed > 0, err
}
