package simtest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/simtest"
)

// logger has its names fixed, as a real service does, and logs each record
// twice. Only the second line means that the work is done.
func logger(ctx context.Context, env *simtest.Env) error {
	if !slices.Equal(env.Topics, []string{"payments", "refunds"}) || env.Group != "billing" {
		return fmt.Errorf("got the topics %v and the group %s", env.Topics, env.Group)
	}
	log, err := os.OpenFile(filepath.Join(env.Dir, "service.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			if _, err := fmt.Fprintf(log, "got %s\ndone %s\n", r.Value, r.Value); err != nil {
				return err
			}
		}
		return client.CommitRecords(ctx, records...)
	}, manual)
}

func TestNamesAndAnOutputFile(t *testing.T) {
	t.Parallel()
	var setUps atomic.Int64
	r, err := simtest.Run(t, simtest.ExactlyOnce, logger,
		simtest.Topics("payments", "refunds"), simtest.Partitions(2), simtest.Group("billing"), simtest.Startup(time.Minute),
		simtest.OutputFile("{dir}/service.log"), simtest.OutputMatch(regexp.MustCompile(`^done `)),
		simtest.SetUp(func(context.Context, simtest.Trial) error {
			setUps.Add(1)
			return nil
		}),
		simtest.Only("kill-before-commit"))
	if err != nil {
		t.Fatal(err)
	}
	// Counting the "got" lines would break the promise in the control already.
	if r.Trials != 2 || setUps.Load() != 2 || len(r.Breaches()) == 0 {
		t.Fatalf("%d set-ups, and:\n%s", setUps.Load(), r.Report(nil))
	}
	for _, breach := range r.Breaches() {
		if breach.Harm != "duplicated" || breach.Seen != 1 || len(breach.History.Streams) != 4 {
			t.Errorf("want duplicates in the kill's trial alone, on four partitions; got %v and:\n%s", breach.History.Streams, r.Report(nil))
		}
	}
}
