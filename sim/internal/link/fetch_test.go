package link_test

import (
	"bytes"
	"net"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/link"
	"github.com/offsetlab/offsetlab/sim/world"
)

const (
	topic      = "orders"
	partitions = 4
)

// valueOf is a partition's only record, large enough for its buffer to be reused.
func valueOf(partition int32) []byte { return bytes.Repeat([]byte{'a' + byte(partition)}, 100_000) }

func start(t *testing.T) (*kfake.Cluster, *link.Link) {
	t.Helper()
	fake, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(partitions, topic))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fake.Close)
	l, err := link.New(t.Context(), link.Config{Topics: []string{topic}, Readable: func([]history.Position) bool { return true },
		Options: []kgo.Opt{kgo.SeedBrokers(fake.ListenAddrs()...), kgo.RecordPartitioner(kgo.ManualPartitioner()), kgo.ProducerBatchCompression(kgo.NoCompression())}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.Close)
	for p := range int32(partitions) {
		if err := l.Client.ProduceSync(t.Context(), &kgo.Record{Topic: topic, Partition: p, Value: valueOf(p)}).FirstErr(); err != nil {
			t.Fatal(err)
		}
	}
	return fake, l
}

func fetch(t *testing.T, l *link.Link, indexes ...int32) []world.Fetched {
	t.Helper()
	var from []history.Position
	for _, i := range indexes {
		from = append(from, history.Position{Partition: history.Partition{Topic: topic, Index: i}})
	}
	fetched, err := l.Fetch(from, 0)
	if err != nil || len(fetched) != len(from) {
		t.Fatalf("fetched %d of %d partitions: %v", len(fetched), len(from), err)
	}
	return fetched
}

func wantIntact(t *testing.T, f world.Fetched) {
	t.Helper()
	if len(f.Records) != 1 || !bytes.Equal(f.Records[0].Value, valueOf(f.Index)) {
		t.Fatalf("%v does not hold its record", f.Partition)
	}
}

func TestAnAnswerLastsUntilItsLastPartitionIsRecycled(t *testing.T) {
	_, l := start(t)
	for round := range 8 {
		first := fetch(t, l, 0, 1)
		recycled, kept := first[round%2], first[1-round%2]
		recycled.Recycle()
		for _, f := range fetch(t, l, 2, 3) {
			wantIntact(t, f)
			f.Recycle()
		}
		wantIntact(t, kept)
		kept.Recycle()
	}
}

// The link has no patience, so it gives up at its second failure.
func TestAConnectionThatTheBrokerClosedIsNoFailure(t *testing.T) {
	fake, l := start(t)
	fetch(t, l, 0)
	for range 2 { // the idle connection, and the first new one
		fake.ControlKey(kmsg.Fetch.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) { return nil, net.ErrClosed, true })
	}
	wantIntact(t, fetch(t, l, 0)[0])
}
