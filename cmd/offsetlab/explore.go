package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/report"
)

// defaultExploration is three partitions and 300 records over a minute, with no fault of its own.
const defaultExploration = "no-fault"

const timeToReport = 3 * time.Second

type exploreFlags struct {
	simFlags
	options             sim.ExploreOptions
	shard, promise, out string
}

func newExplore() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore [SCENARIO]",
		Short: "Break each consumer at every step, and show the guarantee seen",
		Long: `Explore runs a scenario once to list its steps. It then runs it again with a
kill, an executor kill, a power loss, a graceful stop, an error, an outage and
a lost reply at each step where they apply. The default scenario is ` + defaultExploration + `.`,
		Example: `  offsetlab explore --consumer direct-manual
  offsetlab explore --consumer direct-atomic --depth 2 --promise exactly-once
  offsetlab explore --consumer direct-auto --conf spark-defaults.conf --out counterexamples`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return f.run(cmd, append(args, defaultExploration)[0]) },
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.IntVar(&f.options.Depth, "depth", 1, "with 2, add a second fault during each recovery")
	flags.IntVar(&f.options.Random, "random", 0, "also try `N` longer plans, drawn from the whole fault catalogue")
	flags.DurationVar(&f.options.Budget, "budget", 0, "stop after this long, and say what was left untried")
	flags.StringVar(&f.shard, "shard", "", "run only part `i/n` of the trials, counting from 1")
	flags.StringVar(&f.promise, "promise", "", "exit 1 unless each consumer is at-least-once, at-most-once or exactly-once")
	flags.StringVar(&f.out, "out", "", "save each counterexample as a scenario file in `DIR`")
	return cmd
}

func (f *exploreFlags) run(cmd *cobra.Command, scenario string) error {
	promise, err := f.parse()
	if err != nil {
		return err
	}
	s, err := f.load(cmd, scenario)
	if err != nil {
		return err
	}
	return f.withOptions(cmd, func(options sim.Options) error {
		progress := newProgress()
		f.options.Options = options
		f.options.Progress = func(consumer string, trials, planned int) {
			if trials <= planned {
				progress.show("%s: %d of %d trials (--budget bounds the time)", consumer, trials, planned)
			} else {
				progress.show("%s: %d trials", consumer, trials)
			}
		}
		// An interrupt ends the search, and leaves a moment to report on the trials so far.
		ctx, cancel := context.WithCancel(context.WithoutCancel(cmd.Context()))
		defer cancel()
		defer context.AfterFunc(cmd.Context(), func() { time.AfterFunc(timeToReport, cancel) })()
		f.options.Halt = cmd.Context().Done()
		r, err := sim.Explore(ctx, s, scenarios.Offered(), f.options)
		progress.clear()
		if err != nil {
			return err
		}
		if err := saveCounterexamples(r, f.out); err != nil {
			return err
		}
		if err := f.write(cmd, r, func(w io.Writer) error { return report.Exploration(w, r) }); err != nil {
			return err
		}
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		held := promise == "" || len(r.NotRun) == 0
		for _, result := range r.Results {
			if promise != "" && !result.Guarantee.Keeps(promise) {
				fmt.Fprintf(cmd.ErrOrStderr(), "%s is not shown to be %s\n", result.Consumer, promise)
				held = false
			}
			held = held && result.Guarantee != explore.Inconclusive
		}
		return heldIf(held)
	})
}

func (f *exploreFlags) parse() (promise explore.Guarantee, err error) {
	if f.shard != "" {
		shard, shards, _ := strings.Cut(f.shard, "/")
		f.options.Shard, _ = strconv.Atoi(shard)
		f.options.Shards, _ = strconv.Atoi(shards)
		if f.options.Shards < 1 {
			return "", fmt.Errorf("--shard %s: want i/n, such as 2/4", f.shard)
		}
	}
	if f.out != "" { // before the work, not after it
		if err := os.MkdirAll(f.out, 0o755); err != nil {
			return "", fmt.Errorf("--out: %w", err)
		}
		if err := checkWritable(f.out); err != nil {
			return "", fmt.Errorf("--out: %w", err)
		}
	}
	if f.promise == "" {
		return "", nil
	}
	return explore.ParsePromise(f.promise)
}

var unsafeInFileName = regexp.MustCompile(`[^\pL\pN._-]+`)

func saveCounterexamples(r *explore.Report, dir string) error {
	if dir == "" {
		return nil
	}
	for _, result := range r.Results {
		save := func(c *explore.Counterexample, name string) error {
			c.File = filepath.Join(dir, unsafeInFileName.ReplaceAllString(result.Consumer+"-"+name, "_")+".yaml")
			return os.WriteFile(c.File, []byte(c.Scenario), 0o644)
		}
		for i, c := range result.Counterexamples {
			if err := save(&result.Counterexamples[i], c.Harm+"-"+c.Mechanism); err != nil {
				return err
			}
		}
		for i, c := range result.Conditions {
			if err := save(&result.Conditions[i].Counterexample, "if-"+c.Name); err != nil {
				return err
			}
		}
	}
	return nil
}
