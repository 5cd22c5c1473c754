package exercises_test

import (
	"context"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/internal/learn/grader"
	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/lessons/exercises"
	broken01 "github.com/offsetlab/offsetlab/lessons/exercises/01-commit-first"
	solved01 "github.com/offsetlab/offsetlab/lessons/exercises/01-commit-first/solution"
	broken02 "github.com/offsetlab/offsetlab/lessons/exercises/02-memory-queue"
	solved02 "github.com/offsetlab/offsetlab/lessons/exercises/02-memory-queue/solution"
	broken03 "github.com/offsetlab/offsetlab/lessons/exercises/03-off-by-one"
	solved03 "github.com/offsetlab/offsetlab/lessons/exercises/03-off-by-one/solution"
	broken04 "github.com/offsetlab/offsetlab/lessons/exercises/04-worker-pool"
	solved04 "github.com/offsetlab/offsetlab/lessons/exercises/04-worker-pool/solution"
	broken05 "github.com/offsetlab/offsetlab/lessons/exercises/05-greedy-auto-commit"
	solved05 "github.com/offsetlab/offsetlab/lessons/exercises/05-greedy-auto-commit/solution"
	broken06 "github.com/offsetlab/offsetlab/lessons/exercises/06-latest"
	solved06 "github.com/offsetlab/offsetlab/lessons/exercises/06-latest/solution"
	broken07 "github.com/offsetlab/offsetlab/lessons/exercises/07-swallowed-error"
	solved07 "github.com/offsetlab/offsetlab/lessons/exercises/07-swallowed-error/solution"
	broken08 "github.com/offsetlab/offsetlab/lessons/exercises/08-poison"
	solved08 "github.com/offsetlab/offsetlab/lessons/exercises/08-poison/solution"
	broken09 "github.com/offsetlab/offsetlab/lessons/exercises/09-two-writes"
	solved09 "github.com/offsetlab/offsetlab/lessons/exercises/09-two-writes/solution"
	broken10 "github.com/offsetlab/offsetlab/lessons/exercises/10-seen-before"
	solved10 "github.com/offsetlab/offsetlab/lessons/exercises/10-seen-before/solution"
	broken11 "github.com/offsetlab/offsetlab/lessons/exercises/11-rebalance"
	solved11 "github.com/offsetlab/offsetlab/lessons/exercises/11-rebalance/solution"
	broken12 "github.com/offsetlab/offsetlab/lessons/exercises/12-aborted"
	solved12 "github.com/offsetlab/offsetlab/lessons/exercises/12-aborted/solution"
	broken13 "github.com/offsetlab/offsetlab/lessons/exercises/13-commit-on-close"
	solved13 "github.com/offsetlab/offsetlab/lessons/exercises/13-commit-on-close/solution"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/simtest"
)

var shipped = map[string]struct {
	broken, solved simtest.Consumer
	mechanism      string
}{
	"01-commit-first":       {broken01.Consume, solved01.Consume, check.CommitBeforeOutput},
	"02-memory-queue":       {broken02.Consume, solved02.Consume, check.CommitBeforeOutput},
	"03-off-by-one":         {broken03.Consume, solved03.Consume, check.PositionOneShort},
	"04-worker-pool":        {broken04.Consume, solved04.Consume, check.CommitBeforeOutput},
	"05-greedy-auto-commit": {broken05.Consume, solved05.Consume, check.CommitBeforeOutput},
	"06-latest":             {broken06.Consume, solved06.Consume, check.ResetToLatest},
	"07-swallowed-error":    {broken07.Consume, solved07.Consume, check.CommitWithoutOutput},
	"08-poison":             {broken08.Consume, solved08.Consume, check.CrashLoop},
	"09-two-writes":         {broken09.Consume, solved09.Consume, check.ResetToEarliest},
	"10-seen-before":        {broken10.Consume, solved10.Consume, check.OutputBeforeCommit},
	"11-rebalance":          {broken11.Consume, solved11.Consume, check.CommitWithoutOutput},
	"12-aborted":            {broken12.Consume, solved12.Consume, check.AbortedOutput},
	"13-commit-on-close":    {broken13.Consume, solved13.Consume, check.CommitBeforeOutput},
}

func grade(t *testing.T, exercise string, consumer simtest.Consumer, status verdict.Status, mechanism string) {
	t.Helper()
	v := grader.Grade(t, exercise, consumer, "")
	if strings.Contains(v.Summary, "simtest.") {
		t.Errorf("a student sets no option, but is told: %s", v.Summary)
	}
	if t.Logf("%s\n%s", v.Summary, v.Detail); v.Status != status || v.Mechanism != mechanism {
		t.Errorf("got %s %q, want %s %q", v.Status, v.Mechanism, status, mechanism)
	}
}

// TestGrading runs itself again with the build tag that virtual time needs.
func TestGrading(t *testing.T) {
	const tagged = "OFFSETLAB_TEST_TAGGED"
	if os.Getenv(tagged) != "" {
		log.SetOutput(io.Discard) // the consumers log every injected failure
		t.Run("exercises", testExercises)
		t.Run("by behaviour", testByBehaviour)
		return
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-tags=synctests", "-vet=off", "-count=1", "-run=^TestGrading$")
	cmd.Env = append(cmd.Environ(), tagged+"=1")
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func testExercises(t *testing.T) {
	for _, e := range exercises.All() {
		want, listed := shipped[e.Name]
		if !listed {
			t.Fatalf("%s is not in the table", e.Name)
		}
		t.Run(e.Name+"/as shipped", func(t *testing.T) { grade(t, e.Name, want.broken, verdict.Failed, want.mechanism) })
		t.Run(e.Name+"/solution", func(t *testing.T) { grade(t, e.Name, want.solved, verdict.Passed, "") })
		t.Run(e.Name+"/empty", func(t *testing.T) {
			grade(t, e.Name, func(context.Context, *simtest.Env) error { return nil }, verdict.DoesNotRun, "")
			grade(t, e.Name, func(ctx context.Context, _ *simtest.Env) error { <-ctx.Done(); return nil }, verdict.DoesNotRun, "")
			grade(t, e.Name, handling(commits, func(context.Context, *simtest.Env, *kgo.Record) error { return nil }), verdict.DoesNotRun, "")
		})
	}
}

func testByBehaviour(t *testing.T) {
	t.Run("another repair passes", func(t *testing.T) {
		grade(t, "07-swallowed-error", handling(commits, func(ctx context.Context, env *simtest.Env, r *kgo.Record) error {
			for env.Output(ctx, r.Value) != nil && ctx.Err() == nil {
				time.Sleep(time.Second)
			}
			return ctx.Err()
		}), verdict.Passed, "")
	})
	t.Run("deleting the commit fails", func(t *testing.T) {
		grade(t, "01-commit-first", handling(!commits, func(ctx context.Context, env *simtest.Env, r *kgo.Record) error {
			return env.Output(ctx, r.Value)
		}), verdict.Failed, grader.NeedlessRepeat)
	})
	t.Run("skipping after any error fails", func(t *testing.T) {
		grade(t, "08-poison", handling(commits, func(ctx context.Context, env *simtest.Env, r *kgo.Record) error {
			if env.Output(ctx, r.Value) != nil {
				return env.Skip(ctx, r.Value)
			}
			return nil
		}), verdict.Failed, grader.NeedlessSkip)
	})
	t.Run("a filter in a package variable fails", func(t *testing.T) {
		var seen sync.Map
		v := grader.Grade(t, "10-seen-before", handling(commits, func(ctx context.Context, env *simtest.Env, r *kgo.Record) (err error) {
			if _, found := seen.Load(string(r.Value)); !found {
				if err = env.Output(ctx, r.Value); err == nil {
					seen.Store(string(r.Value), true)
				}
			}
			return err
		}), "")
		if v.Status != verdict.Failed {
			t.Errorf("got %+v", v)
		}
	})
}

const commits = true

// handling returns a consumer that may commit each batch once it is handled.
func handling(commit bool, handle func(context.Context, *simtest.Env, *kgo.Record) error) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		client, err := kgo.NewClient(env.KgoOptions(kgo.DisableAutoCommit(), kgo.FetchIsolationLevel(kgo.ReadCommitted()))...)
		if err != nil {
			return err
		}
		defer client.Close()
		for ctx.Err() == nil {
			records := client.PollFetches(ctx).Records()
			for _, r := range records {
				if err := handle(ctx, env, r); err != nil {
					return err
				}
			}
			if !commit {
				continue
			}
			if err := client.CommitRecords(ctx, records...); err != nil {
				return err
			}
		}
		return nil
	}
}
