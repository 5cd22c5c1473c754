//go:build unix

package scenarios_test

import (
	"context"
	"errors"
	"net"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
)

// baselineTrial is the crash test that one would write without offsetlab: the
// reference work on kfake, in a synctest bubble, read by a kgo group consumer
// that commits after each 5s batch and is killed once. It returns how many
// distinct records were output.
func baselineTrial() (distinct int, err error) {
	// synctest takes only a T, which a benchmark does not have.
	synctest.Test(new(testing.T), func(*testing.T) {
		var network kfake.VirtualNetwork
		fake := kfake.MustCluster(kfake.Ports(9092, 9093, 9094), kfake.SeedTopics(3, "orders"), kfake.ListenFn(network.Listen))
		defer fake.Close()
		brokers, output := kgo.SeedBrokers(fake.ListenAddrs()...), map[string]int{}

		var produceErr error
		var producing sync.WaitGroup
		producing.Go(func() { produceErr = baselineProduce(brokers, kgo.Dialer(network.DialContext)) })
		err = baselineConsume(brokers, &network, output, 23500*time.Millisecond)
		time.Sleep(10 * time.Second)
		err = errors.Join(err, baselineConsume(brokers, &network, output, 40*time.Second))
		producing.Wait()
		distinct, err = len(output), errors.Join(err, produceErr)
	})
	return distinct, err
}

func baselineProduce(options ...kgo.Opt) error {
	client, err := kgo.NewClient(append(options, kgo.RecordPartitioner(kgo.RoundRobinPartitioner()))...)
	if err != nil {
		return err
	}
	defer client.Close()
	time.Sleep(time.Second)
	for i := range 300 {
		value := strconv.AppendInt(make([]byte, 0, 100), int64(i), 10)[:100]
		client.Produce(context.Background(), &kgo.Record{Topic: "orders", Value: value}, nil)
		time.Sleep(200 * time.Millisecond)
	}
	return client.Flush(context.Background())
}

// baselineConsume lives for so long, and then dies with its connections cut.
func baselineConsume(brokers kgo.Opt, network *kfake.VirtualNetwork, output map[string]int, life time.Duration) error {
	alive, cancel := context.WithTimeout(context.Background(), life)
	defer cancel()
	client, err := kgo.NewClient(brokers, kgo.WithContext(alive), kgo.ConsumerGroup("job"), kgo.ConsumeTopics("orders"),
		kgo.DisableAutoCommit(), kgo.SessionTimeout(10*time.Second),
		kgo.Dialer(func(ctx context.Context, kind, address string) (net.Conn, error) {
			conn, err := network.DialContext(ctx, kind, address)
			if err == nil {
				context.AfterFunc(alive, func() { conn.Close() })
			}
			return conn, err
		}))
	if err != nil {
		return err
	}
	defer client.Close()
	for ticks := time.Tick(5 * time.Second); ; {
		select {
		case <-alive.Done():
			return nil
		case <-ticks:
		}
		for polling := true; polling; { // until nothing more is buffered
			poll, cancel := context.WithTimeout(alive, time.Millisecond)
			fetches := client.PollFetches(poll)
			cancel()
			fetches.EachRecord(func(r *kgo.Record) { output[string(r.Value)]++ })
			polling = fetches.NumRecords() > 0
		}
		if err := client.CommitUncommittedOffsets(alive); err != nil && alive.Err() == nil {
			return err
		}
	}
}
