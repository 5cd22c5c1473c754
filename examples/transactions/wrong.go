package transactions

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
)

// CopyUncommitted is Copy with the default isolation level.
func CopyUncommitted(ctx context.Context, id, to string, opts ...kgo.Opt) error {
	// WRONG: a transactional id covers only what this client writes. It still reads
	// the records that producers upstream aborted, and commits copies of them.
	return run(ctx, append(opts, kgo.TransactionalID(id), kgo.DefaultProduceTopic(to)))
}
