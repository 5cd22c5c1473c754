package cluster_test

import (
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// BenchmarkBareRequests is the reference work without a consumer: a new
// cluster, 3 partitions, 300 records over 60 s.
func BenchmarkBareRequests(b *testing.B) {
	s := orders(3, spec.Traffic{Records: 300, At: at(0), Over: time.Minute})
	trial := func(b *testing.B, read func(*cluster.Cluster, *cluster.Client, []history.Position) int) {
		b.ReportAllocs()
		for b.Loop() {
			c, err := cluster.New(s, cluster.Options{})
			check(b, err)
			cl := c.Client(group, false)
			partitions, err := cl.Partitions()
			check(b, err)
			from, err := cl.Earliest(partitions)
			check(b, err)
			if n := read(c, cl, from); n != 300 {
				b.Fatalf("read %d records, want 300", n)
			}
			c.Close()
		}
	}
	b.Run("direct", func(b *testing.B) {
		trial(b, func(c *cluster.Cluster, cl *cluster.Client, from []history.Position) (n int) {
			partitions := c.Streams()
			for tick := range time.Duration(20) {
				check(b, c.Advance((tick+1)*5*time.Second))
				latest, err := cl.Latest(partitions)
				check(b, err)
				for i := range from {
					if want := latest[i].Offset - from[i].Offset; want > 0 {
						n += consume(b, cl, from[i:i+1], int(want))
					}
				}
				check(b, cl.Commit(from))
			}
			return n
		})
	})
	b.Run("receiver", func(b *testing.B) {
		trial(b, func(c *cluster.Cluster, cl *cluster.Client, from []history.Position) (n int) {
			for now, ok := c.NextArrival(nil); ok; now, ok = c.NextArrival(nil) {
				check(b, c.Advance(now))
				n += consume(b, cl, from, 500)
			}
			return n
		})
	})
}

// consume fetches once, moves from along and counts the records.
func consume(tb testing.TB, cl *cluster.Client, from []history.Position, want int) (n int) {
	fetched, err := cl.Fetch(from, want)
	check(tb, err)
	for _, f := range fetched {
		check(tb, f.Err)
		n += len(f.Records)
		for i := range from {
			if from[i].Partition == f.Partition {
				from[i].Offset = f.Next
			}
		}
	}
	return n
}

// BenchmarkMillion produces and reads a million records of 100 bytes, beside
// plain kgo doing the same on plain kfake.
func BenchmarkMillion(b *testing.B) {
	const records = 1_000_000
	b.Run("cluster", func(b *testing.B) {
		for b.Loop() {
			c, err := cluster.New(orders(3, spec.Traffic{Records: records}), cluster.Options{})
			check(b, err)
			check(b, c.Advance(0))
			cl, from := c.Client(group, false), offsets(0, 0, 0)
			for n := 0; n < records; {
				n += consume(b, cl, from, 0)
			}
			c.Close()
		}
	})
	b.Run("kgo", func(b *testing.B) {
		value := make([]byte, spec.DefaultRecordSize)
		for b.Loop() {
			fake, err := kfake.NewCluster(kfake.SeedTopics(3, "orders"))
			check(b, err)
			cl, err := kgo.NewClient(kgo.SeedBrokers(fake.ListenAddrs()...), kgo.ProducerBatchCompression(kgo.NoCompression()))
			check(b, err)
			for range records {
				cl.Produce(b.Context(), &kgo.Record{Topic: "orders", Value: value}, nil)
			}
			check(b, cl.Flush(b.Context()))
			cl.AddConsumeTopics("orders")
			for n := 0; n < records; {
				n += cl.PollFetches(b.Context()).NumRecords()
			}
			cl.Close()
			fake.Close()
		}
	})
}
