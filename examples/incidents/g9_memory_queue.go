package incidents

import (
	"context"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
)

// retryFor stands for the collector's five minutes.
const retryFor = 100 * time.Millisecond

// QueuedExport is a pipeline with a sending queue.
func QueuedExport(ctx context.Context, write Write, opts ...kgo.Opt) error {
	queue := make(chan []byte, 1000)
	defer close(queue)
	go func() {
		for value := range queue {
			limited, cancel := context.WithTimeout(ctx, retryFor)
			_ = insist(limited, write, value)
			cancel()
		}
	}()
	return markAfterPipeline(ctx, opts, func(_ context.Context, value []byte) error {
		queue <- value
		// WRONG: "after the pipeline" now means "in memory", and nobody hears
		// of it when the exporter gives up.
		return nil
	})
}

// BlockingExport is a pipeline that returns when the backend has the record.
func BlockingExport(ctx context.Context, write Write, opts ...kgo.Opt) error {
	return markAfterPipeline(ctx, opts, func(ctx context.Context, value []byte) error {
		return insist(ctx, write, value)
	})
}

func markAfterPipeline(ctx context.Context, opts []kgo.Opt, pipeline Write) error {
	client, err := kgo.NewClient(append(opts, kgo.DisableAutoCommit())...)
	if err != nil {
		return err
	}
	defer client.Close()
	return eachRecord(ctx, client, 500, func(record *kgo.Record) error {
		if err := pipeline(ctx, record.Value); err != nil {
			return err
		}
		return client.CommitRecords(ctx, record)
	})
}
