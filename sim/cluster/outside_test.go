package cluster_test

import (
	"context"
	"net"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// connect returns a real client that reads orders.
func (l *lab) connect(opts ...kgo.Opt) *kgo.Client {
	cl, err := kgo.NewClient(append(opts, kgo.SeedBrokers(l.Addrs()...), kgo.ConsumeTopics("orders"),
		kgo.FetchMaxWait(20*time.Millisecond), kgo.MetadataMinAge(10*time.Millisecond),
		kgo.RetryBackoffFn(func(int) time.Duration { return 5 * time.Millisecond }))...)
	check(l.tb, err)
	l.tb.Cleanup(cl.Close)
	return cl
}

// poll waits for n records.
func poll(tb testing.TB, cl *kgo.Client, n int) (records []*kgo.Record) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	defer cancel()
	for len(records) < n {
		fetches := cl.PollFetches(ctx)
		check(tb, fetches.Err())
		records = append(records, fetches.Records()...)
	}
	return records
}

func polled(tb testing.TB, cl *kgo.Client, n int) (each []int64) {
	tb.Helper()
	for _, r := range poll(tb, cl, n) {
		each = append(each, r.Offset)
	}
	return each
}

// idle lets a minute pass in a bubble, in which cl must get nothing.
func idle(tb testing.TB, cl *kgo.Client) {
	tb.Helper()
	ctx, cancel := context.WithTimeout(tb.Context(), time.Minute)
	defer cancel()
	for ctx.Err() == nil {
		equal(tb, "records", cl.PollFetches(ctx).NumRecords(), 0)
	}
}

// Leaving a bubble also shows that Close leaves no goroutine behind.
func TestRealClientRidesOutFaultsWithoutRewinding(t *testing.T) {
	for _, f := range []spec.Fault{
		{Do: spec.MoveLeader}, {Do: spec.MoveLeader, For: time.Second}, {Do: spec.BrokerDown}, {Do: spec.CutNetwork},
	} {
		t.Run(f.String(), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				l := start(t, orders(1, spec.Traffic{Records: 3}, spec.Traffic{Records: 2, At: at(1)}), cluster.Options{})
				cl, err := kgo.NewClient(kgo.SeedBrokers(l.Addrs()...), kgo.Dialer(l.Dial), kgo.ConsumeTopics("orders"))
				check(t, err)
				defer cl.Close()
				equal(t, "before", polled(t, cl, 3), []int64{0, 1, 2})
				heal, err := l.Inject(f)
				check(t, err)
				cl.ForceMetadataRefresh()
				idle(t, cl)
				l.advance(1)
				if heal != nil {
					idle(t, cl)
					check(t, heal())
				}
				equal(t, "after", polled(t, cl, 2), []int64{3, 4})
			})
		})
	}
}

func TestRealClientReadsACompactedLog(t *testing.T) {
	s := orders(1, spec.Traffic{Records: 4, Keys: 1, At: at(0), Over: 4 * time.Second}, spec.Traffic{Records: 1, At: at(9)})
	s.Faults = []spec.Fault{{Do: spec.Compact}}
	l := start(t, s, cluster.Options{})
	l.advance(3)
	l.inject(s.Faults[0])
	cl := l.connect(kgo.Dialer(l.Dial), kgo.ConsumeStartOffset(kgo.NewOffset().At(0)), kgo.ConsumeResetOffset(kgo.NoResetOffset()))
	equal(t, "left", polled(t, cl, 1), []int64{3})
	l.advance(9)
	equal(t, "later", polled(t, cl, 1), []int64{4})
}

func TestCompactionNeverPutsARealClientOutOfRange(t *testing.T) {
	const seconds = 50
	s := orders(1, spec.Traffic{Records: seconds, Keys: 1, At: at(1), Over: *at(seconds)})
	s.Faults = []spec.Fault{{Do: spec.Compact}}
	l := start(t, s, cluster.Options{})
	cl := l.connect(kgo.Dialer(l.Dial), kgo.ConsumeStartOffset(kgo.NewOffset().At(0)), kgo.ConsumeResetOffset(kgo.NoResetOffset()))
	for now := 2; now <= seconds; now += 2 {
		l.advance(now - 1)
		l.advance(now)
		l.inject(s.Faults[0])
		for !slices.Contains(polled(t, cl, 1), int64(now-1)) {
			t.Logf("read offset %d before it was compacted", now-2)
		}
	}
}

func TestGroupOverLoopback(t *testing.T) {
	var wrapped atomic.Int32
	l := start(t, orders(1, spec.Traffic{Records: 2}), cluster.Options{
		Loopback: true,
		Wrap: func(_ int32, conn net.Conn) net.Conn {
			wrapped.Add(1)
			return conn
		},
		Payload: func(history.ID, []byte) (key, value []byte, headers []kmsg.Header) {
			return []byte("k"), []byte("v"), []kmsg.Header{{Key: "h", Value: []byte("x")}}
		},
	})
	equal(t, "own connections wrapped", wrapped.Load(), 0)
	cl := l.connect(kgo.ConsumerGroup(group), kgo.DisableAutoCommit())
	r := poll(t, cl, 2)[1]
	equal(t, "payload", []string{string(r.Key), string(r.Value), r.Headers[0].Key, string(r.Headers[0].Value)}, []string{"k", "v", "h", "x"})
	equal(t, "outside connections wrapped", wrapped.Load() > 0, true)

	l.inject(spec.Fault{Do: spec.MoveCoordinator})
	check(t, cl.CommitRecords(t.Context(), r))
	equal(t, "committed", l.list(l.client.Committed), offsets(2))
	l.inject(spec.Fault{Do: spec.ExpireOffsets})
	equal(t, "expired under a member", l.list(l.client.Committed), nil)

	heal := l.inject(spec.Fault{Do: spec.CutNetwork})
	if cl.Ping(t.Context()) == nil {
		t.Error("a broker answered through a cut network")
	}
	heal()
	check(t, cl.Ping(t.Context()))
}

func TestOutsideWriterIsAnError(t *testing.T) {
	l := start(t, orders(1, spec.Traffic{Records: 1, At: at(1)}), cluster.Options{})
	check(t, l.connect(kgo.Dialer(l.Dial)).ProduceSync(t.Context(), &kgo.Record{Topic: "orders"}).FirstErr())
	if l.Advance(time.Second) == nil {
		t.Errorf("Advance succeeded, and recorded %v", l.events)
	}
}

func TestTransactionOutlastsTheBrokersTimers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := start(t, orders(1, spec.Traffic{Records: 2, At: at(0), Over: 2 * time.Second, Transaction: spec.Commit}), cluster.Options{})
		time.Sleep(spec.DefaultLimit)
		l.advance(1)
		equal(t, "committed", offsetsOf(read(t, l.Client(group, true), offsets(0)[0])), []int64{0, 1})
	})
}
