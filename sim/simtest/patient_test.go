//go:build synctests

package simtest_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

// patientCases take many seconds to show what they are.
var patientCases = map[string]verdictCase{
	"delay queue":            {simtest.AtLeastOnce, delayQueue, "", nil},
	"retries from a table":   {simtest.AtLeastOnce, retriesFromTable(8 * time.Second), "", []simtest.Option{simtest.Drain(10 * time.Second)}},
	"slow greedy commit":     {simtest.AtLeastOnce, autoCommit(kgo.GreedyAutoCommit(), kgo.AutoCommitInterval(30*time.Second)), check.CommitBeforeOutput, nil},
	"swallows a timeout":     {simtest.AtLeastOnce, swallowsTimeout, check.CommitWithoutOutput, only("slow-write")},
	"commits after a retry":  {simtest.AtLeastOnce, commitsAfterRetry, check.CommitBeforeOutput, only("stop-in-outage")},
	"remembers few ids":      {simtest.ExactlyOnce, remembersFewIDs, check.ResetToEarliest, only("kill-mid-backlog")},
	"pauses what is revoked": {simtest.AtLeastOnce, outputThenCommit(kgo.OnPartitionsRevoked(pause)), check.NeverRead, only("second-member-leaves")},
	"pauses what it lost":    {simtest.AtLeastOnce, pausesWhatItLost, check.NeverRead, only("zombie-stays")},
}

func TestVirtualTimeDoesNotBlameTheHarnessesOwnRestart(t *testing.T) {
	dropsTheLast := func(ctx context.Context, env *simtest.Env) error {
		return writeThenCommit(ctx, env, func(r *kgo.Record) error {
			if r.Offset == 5 {
				return nil
			}
			return env.Output(ctx, r.Value)
		})
	}
	verdictCase{simtest.AtLeastOnce, dropsTheLast, check.CommitWithoutOutput, only("control")}.test(t, simtest.VirtualTime())
}

// writeThenCommit commits each poll once write has taken all its records.
func writeThenCommit(ctx context.Context, env *simtest.Env, write func(*kgo.Record) error) error {
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		for _, r := range records {
			if err := write(r); err != nil {
				return err
			}
		}
		final, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		return client.CommitRecords(final, records...)
	}, manual, readCommitted)
}

// delayQueue writes each record once its timestamp is 5s old.
func delayQueue(ctx context.Context, env *simtest.Env) error {
	return writeThenCommit(ctx, env, func(r *kgo.Record) error {
		if err := sleep(ctx, time.Until(r.Timestamp.Add(5*time.Second))); err != nil {
			return err
		}
		return env.Output(ctx, r.Value)
	})
}

// retriesFromTable parks failed writes in the database, and tries them again on a timer.
func retriesFromTable(interval time.Duration) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		ctx, cancel := context.WithCancel(ctx)
		var retrier sync.WaitGroup
		defer retrier.Wait()
		defer cancel()
		retrier.Go(func() {
			for sleep(ctx, interval) == nil {
				_ = env.Transact(ctx, func(tx *simtest.Tx) error {
					if parked, _ := tx.Get("parked"); parked != "" {
						tx.Output([]byte(parked))
						tx.Set("parked", "")
					}
					return nil
				})
			}
		})
		return writeThenCommit(ctx, env, func(r *kgo.Record) error {
			if env.Output(ctx, r.Value) == nil {
				return nil
			}
			return env.Transact(ctx, func(tx *simtest.Tx) error {
				parked, _ := tx.Get("parked")
				tx.Set("parked", parked+" "+string(r.Value))
				return nil
			})
		})
	}
}

// swallowsTimeout takes a write that ran out of time for done.
func swallowsTimeout(ctx context.Context, env *simtest.Env) error {
	return writeThenCommit(ctx, env, func(r *kgo.Record) error {
		soon, cancel := context.WithTimeout(ctx, 5*time.Second)
		defer cancel()
		if err := env.Output(soon, r.Value); !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		return nil
	})
}

// commitsAfterRetry takes a retry that a stop cut short for done.
func commitsAfterRetry(ctx context.Context, env *simtest.Env) error {
	return writeThenCommit(ctx, env, func(r *kgo.Record) error {
		for {
			if env.Output(context.WithoutCancel(ctx), r.Value) == nil || sleep(ctx, time.Second) != nil {
				return nil
			}
		}
	})
}

// remembersFewIDs keeps only the last hundred ids with its output.
func remembersFewIDs(ctx context.Context, env *simtest.Env) error {
	return writeThenCommit(ctx, env, func(r *kgo.Record) error {
		return env.Transact(ctx, func(tx *simtest.Tx) error {
			stored, _ := tx.Get("recent")
			if recent := strings.Fields(stored); !slices.Contains(recent, string(r.Value)) {
				tx.Set("recent", strings.Join(append(recent[max(0, len(recent)-99):], string(r.Value)), " "))
				tx.Output(r.Value)
			}
			return nil
		})
	})
}

// pause is a callback that nothing undoes when the partitions come back.
func pause(_ context.Context, client *kgo.Client, partitions map[string][]int32) {
	client.PauseFetchPartitions(partitions)
}

// pausesWhatItLost outlives its refused commit.
func pausesWhatItLost(ctx context.Context, env *simtest.Env) error {
	return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
		err := outputEach(ctx, env, records)
		if err == nil {
			_ = client.CommitRecords(ctx, records...)
		}
		return err
	}, manual, kgo.OnPartitionsLost(pause))
}
