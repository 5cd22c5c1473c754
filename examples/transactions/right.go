// Package transactions copies one topic to another exactly once, with
// franz-go's GroupTransactSession.
package transactions

import (
	"context"

	"github.com/twmb/franz-go/pkg/kgo"
)

// Copy produces each poll's records and commits their offsets in one transaction.
// Each running instance needs an id of its own, which it keeps across restarts.
func Copy(ctx context.Context, id, to string, opts ...kgo.Opt) error {
	return run(ctx, append(opts, kgo.TransactionalID(id), kgo.DefaultProduceTopic(to), kgo.FetchIsolationLevel(kgo.ReadCommitted())))
}

func run(ctx context.Context, opts []kgo.Opt) error {
	session, err := kgo.NewGroupTransactSession(opts...)
	if err != nil {
		return err
	}
	defer session.Close()
	for ctx.Err() == nil {
		fetches := session.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			return err
		}
		if err := session.Begin(); err != nil {
			return err
		}
		produced := kgo.AbortingFirstErrPromise(session.Client())
		for record := range fetches.RecordsAll() {
			session.Produce(ctx, kgo.KeySliceRecord(record.Key, record.Value), produced.Promise())
		}
		// After an abort, the session goes back to the committed offsets.
		if _, err := session.End(ctx, produced.Err() == nil); err != nil {
			return err
		}
	}
	return nil
}
