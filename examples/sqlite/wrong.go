package sqlite

import (
	"context"
	"database/sql"

	"github.com/twmb/franz-go/pkg/kgo"
)

// AdvanceAlways trusts the group to give each partition to one instance.
func AdvanceAlways(ctx context.Context, tx *sql.Tx, record *kgo.Record) (bool, error) {
	// WRONG: this survives every crash, but not a pause. An instance that stalls
	// past its session is replaced, wakes up, and applies what its successor applies.
	_, err := tx.ExecContext(ctx,
		`INSERT INTO offsets VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET next = excluded.next`,
		record.Topic, record.Partition, record.Offset+1)
	return true, err
}
