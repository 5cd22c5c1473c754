package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/world/live"
)

// The built-in baselines.
const (
	BareKgo    = "bare-kgo"
	BareAppend = "bare-append"
)

// A Baseline is something to hold a consumer's throughput against.
type Baseline struct {
	Name string
	// Time handles a whole backlog once, and returns how long that took without set-up.
	Time func(ctx context.Context, b Backlog) (time.Duration, error)
}

// A Backlog is a filled topic.
type Backlog struct {
	// Options lead kgo to its brokers.
	Options []kgo.Opt
	Topic   string
	// Records have values of Size bytes.
	Records, Size int
}

// consume is the loop of kgo's own examples, with its defaults and no group.
func consume(ctx context.Context, b Backlog) (time.Duration, error) {
	client, err := kgo.NewClient(b.Options...)
	if err != nil {
		return 0, err
	}
	defer client.Close()
	if err := client.Ping(ctx); err != nil {
		return 0, err
	}
	began, records, size := time.Now(), 0, int64(0)
	client.AddConsumeTopics(b.Topic)
	for records < b.Records {
		poll, cancel := context.WithTimeout(ctx, remote.DefaultTimeout)
		fetches := client.PollFetches(poll)
		cancel()
		if err := fetches.Err(); err != nil {
			return 0, fmt.Errorf("fetching from the brokers: %w", err)
		}
		fetches.EachRecord(func(r *kgo.Record) { records, size = records+1, size+int64(len(r.Value)) })
	}
	took := time.Since(began)
	if want := int64(b.Records) * int64(b.Size); size != want {
		return 0, fmt.Errorf("read %d bytes of values instead of %d", size, want)
	}
	return took, nil
}

// appendBytes is about a block of a receiver at full speed.
const appendBytes = 16 << 20

// appendAndSync writes as many bytes as the backlog's values to one file.
func appendAndSync(w live.World) func(context.Context, Backlog) (time.Duration, error) {
	return func(ctx context.Context, b Backlog) (_ time.Duration, err error) {
		f, err := os.CreateTemp(w.Dir, "offsetlab-")
		if err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, f.Close(), os.Remove(f.Name())) }()
		left := int64(b.Records) * int64(b.Size)
		block, began := bytes.Repeat([]byte{'.'}, int(min(left, appendBytes))), time.Now()
		for ; left > 0 && err == nil; left -= appendBytes {
			if _, err = f.Write(block[:min(left, appendBytes)]); err == nil && w.Fsync {
				err = f.Sync()
			}
			if err == nil {
				err = ctx.Err()
			}
		}
		return time.Since(began), err
	}
}
