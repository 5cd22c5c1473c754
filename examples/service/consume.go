package service

import (
	"context"
	"log"
	"sync"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/twmb/franz-go/pkg/kgo"
	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/proto"

	"github.com/offsetlab/offsetlab/examples/service/orderpb"
)

// Progress decides what may be committed while workers finish out of order.
type Progress interface {
	// Begin hears of the records in the order of their partitions.
	Begin(*kgo.Record)
	// End hears that a record is stored, and returns the one to commit, or nil.
	End(*kgo.Record) *kgo.Record
}

func consume(ctx context.Context, c config, db *pgxpool.Pool, progress Progress) error {
	var inFlight sync.WaitGroup
	// Partitions change hands only between polls, and when no worker holds a record.
	handOver := func(ctx context.Context, client *kgo.Client, _ map[string][]int32) {
		inFlight.Wait()
		if err := client.CommitMarkedOffsets(ctx); err != nil {
			log.Printf("committing: %v", err)
		}
	}
	client, err := kgo.NewClient(
		kgo.SeedBrokers(c.Kafka.Brokers...), kgo.ConsumeTopics(c.Kafka.Topic), kgo.ConsumerGroup(c.Kafka.Group),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()), kgo.AutoCommitMarks(), kgo.AutoCommitInterval(c.Kafka.CommitInterval),
		kgo.BlockRebalanceOnPoll(), kgo.OnPartitionsRevoked(handOver),
		kgo.OnPartitionsLost(func(context.Context, *kgo.Client, map[string][]int32) { inFlight.Wait() }),
	)
	if err != nil {
		return err
	}
	defer client.CloseAllowingRebalance()

	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(c.Workers)
	for ctx.Err() == nil {
		fetches := client.PollRecords(ctx, 100)
		fetches.EachError(func(_ string, _ int32, err error) { log.Printf("fetching: %v", err) })
		for record := range fetches.RecordsAll() {
			progress.Begin(record)
			inFlight.Add(1)
			workers.Go(func() error {
				defer inFlight.Done()
				if err := store(ctx, db, record.Value); err != nil {
					return err
				}
				if done := progress.End(record); done != nil {
					client.MarkCommitRecords(done)
				}
				return nil
			})
		}
		client.AllowRebalance()
	}
	return workers.Wait()
}

// store inserts an order, and retries until ctx ends. The primary key makes a repeat harmless.
func store(ctx context.Context, db *pgxpool.Pool, value []byte) error {
	var order orderpb.Order
	if err := proto.Unmarshal(value, &order); err != nil {
		return err
	}
	for {
		_, err := db.Exec(ctx, `INSERT INTO orders VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, order.GetId(), order.GetCustomer(), order.GetTotalCents())
		if err == nil || ctx.Err() != nil {
			return err
		}
		log.Printf("storing the order %s: %v", order.GetId(), err)
		time.Sleep(200 * time.Millisecond)
	}
}
