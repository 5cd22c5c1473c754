// Package link reaches a scenario's topics over the network. It sends requests
// of its own, since Spark's consumers choose every offset themselves. Fetches
// have connections of their own, and all else goes through kgo.
package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"
	"golang.org/x/sync/errgroup"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Config says how to reach some topics.
type Config struct {
	// Options lead kgo to the brokers.
	Options []kgo.Opt
	// Topics are the scenario's names, in order. The brokers know them with Prefix in front.
	Topics []string
	Prefix string
	// Group is the name that the brokers know.
	Group         string
	ReadCommitted bool
	// Patience is how long a call outwaits trouble before it fails. With none,
	// trouble is part of the scenario, and is world.ErrUnavailable at once.
	Patience time.Duration
	// Compacted means that the scenario compacts a log. Only then may an empty
	// answer be taken for a gap, since a real broker has other reasons for one.
	Compacted bool
	// Readable, which only Fetch needs, reports whether a fetch would advance or fail.
	Readable func(from []history.Position) bool
}

// A Link is safe for concurrent use. Its calls end with its context.
type Link struct {
	// Client is for requests other than fetches.
	Client *kgo.Client

	ctx      context.Context
	config   Config
	requests atomic.Int64
	// fetching holds a token for each fetch under way. Each has connections to
	// itself, as the consumers on executors do.
	fetching chan struct{}

	mu        sync.Mutex
	leaders   map[history.Partition]int32 // nil when out of date
	addresses map[int32]string
	idle      map[string][]*conn // by address
}

const (
	maxFetches = 16
	backoff    = 20 * time.Millisecond
)

// versions are the last that leave a transaction's partitions to its producer.
var versions = sync.OnceValue(kversion.V3_4_0)

// New connects to nothing yet.
func New(ctx context.Context, c Config) (*Link, error) {
	c.Options = append(slices.Clone(c.Options), kgo.MaxVersions(versions()), kgo.RequestRetries(2),
		kgo.RetryBackoffFn(func(int) time.Duration { return backoff }), kgo.MetadataMinAge(backoff), kgo.DisableClientMetrics())
	client, err := kgo.NewClient(c.Options...)
	if err != nil {
		return nil, err
	}
	return &Link{Client: client, ctx: ctx, config: c, fetching: make(chan struct{}, maxFetches),
		addresses: map[int32]string{}, idle: map[string][]*conn{}}, nil
}

// Close must follow the last call.
func (l *Link) Close() {
	l.Client.Close()
	for _, idle := range l.idle {
		for _, c := range idle {
			_ = c.Close()
		}
	}
}

// Requests counts the requests sent so far.
func (l *Link) Requests() int64 { return l.requests.Load() }

// Topic is the name under which the brokers know a topic of the scenario.
func (l *Link) Topic(name string) string { return l.config.Prefix + name }

func (l *Link) partition(topic string, index int32) history.Partition {
	return history.Partition{Topic: strings.TrimPrefix(topic, l.config.Prefix), Index: index}
}

// Final marks an error that Try must not outwait.
type Final struct{ Err error }

func (f Final) Error() string { return f.Err.Error() }
func (f Final) Unwrap() error { return f.Err }

// Try repeats attempt, within the link's patience, while waiting may cure its
// error: any but a Final one or a broker's refusal for good.
func (l *Link) Try(attempt func(context.Context) error) error {
	ctx, cancel := l.ctx, func() {}
	if l.config.Patience > 0 {
		ctx, cancel = context.WithTimeout(ctx, l.config.Patience)
	}
	defer cancel()
	var last error
	for attempts := 1; ctx.Err() == nil; attempts++ {
		err := attempt(ctx)
		if err == nil {
			return nil
		}
		l.forgetLeaders()
		_, final := errors.AsType[Final](err)
		refusal, refused := errors.AsType[*kerr.Error](err)
		switch {
		case ctx.Err() != nil:
			continue
		case final || refused && !refusal.Retriable && refusal != kerr.ConcurrentTransactions:
			return err
		case attempts == 1: // a connection or leader from before some trouble is stale
			last = err
			continue
		case l.config.Patience == 0:
			return fmt.Errorf("%w: %w", world.ErrUnavailable, err)
		}
		last = err
		time.Sleep(backoff)
	}
	return cmp.Or(context.Cause(l.ctx),
		fmt.Errorf("gave up on the brokers after %v: %w", l.config.Patience, cmp.Or(last, errors.New("no answer"))))
}

func (l *Link) forgetLeaders() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.leaders = nil
}

// askLeaders returns every partition's leader, which is negative during an election.
func (l *Link) askLeaders(ctx context.Context) (map[history.Partition]int32, error) {
	req := kmsg.NewPtrMetadataRequest()
	for _, name := range l.config.Topics {
		req.Topics = append(req.Topics, kmsg.MetadataRequestTopic{Topic: new(l.Topic(name))})
	}
	l.requests.Add(1)
	resp, err := req.RequestWith(ctx, l.Client)
	if err != nil {
		return nil, err
	}
	leaders := map[history.Partition]int32{}
	for _, t := range resp.Topics {
		if err := kerr.ErrorForCode(t.ErrorCode); err != nil {
			return nil, fmt.Errorf("topic %s: %w", *t.Topic, err)
		}
		for _, p := range t.Partitions {
			if p.ErrorCode == kerr.LeaderNotAvailable.Code {
				p.Leader = -1
			}
			leaders[l.partition(*t.Topic, p.Partition)] = p.Leader
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.leaders = leaders
	for _, b := range resp.Brokers {
		l.addresses[b.NodeID] = net.JoinHostPort(b.Host, strconv.Itoa(int(b.Port)))
	}
	return leaders, nil
}

// Leader returns the broker that last was known to lead a partition.
func (l *Link) Leader(ctx context.Context, p history.Partition) (node int32, err error) {
	l.mu.Lock()
	leaders := l.leaders
	l.mu.Unlock()
	if _, known := leaders[p]; !known {
		if leaders, err = l.askLeaders(ctx); err != nil {
			return 0, err
		}
	}
	if node, known := leaders[p]; known && node >= 0 {
		return node, nil
	}
	return 0, fmt.Errorf("%v has no leader", p)
}

// AtLeaders calls ask once for each leader, all at once, with the indexes of the
// partitions that it leads. One that fails or has no leader holds up no other.
func (l *Link) AtLeaders(ctx context.Context, n int, partition func(i int) history.Partition, ask func(node int32, indexes []int) error) error {
	var leaderless error
	led := map[int32][]int{}
	for i := range n {
		if node, err := l.Leader(ctx, partition(i)); err == nil {
			led[node] = append(led[node], i)
		} else {
			leaderless = err
		}
	}
	l.requests.Add(int64(len(led)))
	var group errgroup.Group
	for node, indexes := range led {
		if len(led) == 1 {
			return cmp.Or(ask(node, indexes), leaderless)
		}
		group.Go(func() error { return ask(node, indexes) })
	}
	return cmp.Or(group.Wait(), leaderless)
}
