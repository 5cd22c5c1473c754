package simtest_test

import (
	"context"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

func TestAFormerOwnerThatCommitsTheStoredOffsetIsFound(t *testing.T) {
	t.Parallel()
	const file = "topics: {orders: 2}\ntraffic: [{records: 4, at: 0s}]\nfaults: [{do: scale, to: 2, after: fetch}]"
	committed := make(chan []*kgo.Record, 1) // by the new owner
	r := simtest.Check(t, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
		isFormerOwner := env.Trial > 1 && env.Instance == 1
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			if isFormerOwner {
				isFormerOwner = false
				theirs := <-committed
				if err := client.CommitRecords(ctx, theirs...); err != nil {
					return err
				}
				records = slices.DeleteFunc(records, func(r *kgo.Record) bool { return r.Partition == theirs[0].Partition })
			}
			if err := outputEach(ctx, env, records); err != nil {
				return err
			}
			err := client.CommitRecords(ctx, records...)
			if env.Instance == 2 {
				committed <- records
			}
			return err
		}, manual)
	}, scenario(t, file)...)
	if diff := cmp.Diff([]string{string(check.NonOwner)}, check.Kinds(r.Findings)); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, r.Report(nil))
	}
}
