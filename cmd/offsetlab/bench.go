package main

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/bench"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/report"
)

type benchFlags struct {
	outputFlags
	brokers         brokerFlags
	plan            bench.Plan
	workloads, set  []string
	from, save, dir string
	benchstat       bool
}

func newBench() *cobra.Command {
	f := &benchFlags{plan: bench.DefaultPlan()}
	cmd := &cobra.Command{
		Use:   "bench",
		Short: "Measure throughput, latency, write cost and recovery on the real clock and disk",
		Long: `Bench times the consumers beside a bare kgo loop and a bare file append, and
has the checker judge every run. It times a Go model of Spark's approaches, not
Spark. Flags that take a list are swept against each other.`,
		Example: `  offsetlab bench
  offsetlab bench --workload throughput --partitions 1,4,16 --receivers 1,2 --html bench.html
  offsetlab bench --sync fsync --save before.json
  offsetlab bench --from before.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.register(cmd)
	f.brokers.register(cmd)
	flags, p := cmd.Flags(), &f.plan
	for _, w := range p.Workloads {
		f.workloads = append(f.workloads, string(w))
	}
	flags.StringSliceVar(&p.Consumers, "consumer", p.Consumers, "time the consumer `NAME` (repeats)")
	flags.StringSliceVar(&f.workloads, "workload", f.workloads, "a `LIST` of throughput, memory, latency and recovery")
	flags.IntSliceVar(&p.Partitions, "partitions", p.Partitions, "a `LIST` of partition counts")
	flags.IntSliceVar(&p.Receivers, "receivers", p.Receivers, "a `LIST` of receiver counts")
	flags.IntSliceVar(&p.Sizes, "size", p.Sizes, "a `LIST` of record sizes in bytes")
	flags.DurationSliceVar(&p.Intervals, "interval", p.Intervals, "a `LIST` of batch intervals")
	flags.IntVar(&p.Records, "records", p.Records, "records in the backlog of throughput and memory")
	flags.IntVar(&p.Rate, "rate", p.Rate, "records a second for latency and recovery")
	flags.DurationVar(&p.Duration, "duration", p.Duration, "how long the input of latency lasts, at least")
	flags.IntVar(&p.Repeats, "repeats", p.Repeats, "timed runs of each case")
	flags.Int64Var(&p.Seed, "seed", p.Seed, "break ties with the seed `N`")
	flags.StringVar(&p.Sync, "sync", p.Sync, "`MODE` of syncing files: flush, as Spark does, or fsync")
	flags.StringArrayVar(&f.set, "set", nil, "override a setting for every consumer, as `KEY=VALUE` (repeats)")
	flags.StringVar(&f.dir, "dir", "", "keep logs and checkpoints under `DIR` meanwhile, instead of the temporary directory")
	flags.StringVar(&f.save, "save", "", "also save the result as JSON in `FILE`")
	flags.StringVar(&f.from, "from", "", "repeat the saved result in `FILE`, and say what differs")
	flags.BoolVar(&f.benchstat, "benchstat", false, "print the result in Go's benchmark format")
	cmd.MarkFlagsMutuallyExclusive("json", "benchstat")
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("consumer", completeConsumers)
	_ = cmd.RegisterFlagCompletionFunc("set", completeSettings)
	return cmd
}

func (f *benchFlags) run(cmd *cobra.Command) error {
	earlier, err := f.readPlan(cmd)
	if err != nil {
		return err
	}
	if err := checkTarget(f.save, ".json"); err != nil && cmd.Flags().Changed("save") {
		return fmt.Errorf("--save: %w", err)
	}
	progress := newProgress()
	err = f.brokers.withServer(cmd, func(server *remote.Server) error {
		result, err := bench.Run(cmd.Context(), f.plan, scenarios.Offered(), bench.Options{Server: server, Dir: f.dir,
			Progress: func(done, total int, next bench.Case) {
				progress.show("run %d of %d: %s of %s", done+1, total, next.Workload, next.Subject)
			}})
		progress.clear()
		if err != nil {
			return err
		}
		if earlier != nil {
			result.CompareWith(earlier)
		}
		return f.writeResult(cmd, result)
	})
	if errors.Is(err, bench.ErrNotPassed) {
		fmt.Fprintln(cmd.ErrOrStderr(), "offsetlab:", err)
		return errNotHeld
	}
	return err
}

// readPlan completes f.plan. With --from, it is the saved one but for the flags that were given.
func (f *benchFlags) readPlan(cmd *cobra.Command) (earlier *bench.Result, err error) {
	set, err := config.ParseSet(f.set)
	if err != nil {
		return nil, err
	}
	p := &f.plan
	p.Workloads, p.Set = nil, set.Values
	for _, w := range f.workloads {
		p.Workloads = append(p.Workloads, bench.Workload(w))
	}
	if !cmd.Flags().Changed("from") {
		return nil, p.Validate()
	}
	if earlier, err = bench.Load(f.from); err != nil {
		return nil, err
	}
	saved := &earlier.Plan
	inherit(cmd, "consumer", &p.Consumers, saved.Consumers)
	inherit(cmd, "workload", &p.Workloads, saved.Workloads)
	inherit(cmd, "partitions", &p.Partitions, saved.Partitions)
	inherit(cmd, "receivers", &p.Receivers, saved.Receivers)
	inherit(cmd, "size", &p.Sizes, saved.Sizes)
	inherit(cmd, "interval", &p.Intervals, saved.Intervals)
	inherit(cmd, "records", &p.Records, saved.Records)
	inherit(cmd, "rate", &p.Rate, saved.Rate)
	inherit(cmd, "duration", &p.Duration, saved.Duration)
	inherit(cmd, "repeats", &p.Repeats, saved.Repeats)
	inherit(cmd, "seed", &p.Seed, saved.Seed)
	inherit(cmd, "sync", &p.Sync, saved.Sync)
	if saved.Set != nil {
		p.Set = maps.Clone(saved.Set)
		maps.Copy(p.Set, set.Values)
	}
	return earlier, p.Validate()
}

func inherit[T any](cmd *cobra.Command, flag string, value *T, saved T) {
	if !cmd.Flags().Changed(flag) {
		*value = saved
	}
}

func (f *benchFlags) writeResult(cmd *cobra.Command, result *bench.Result) error {
	text := result.Text
	if f.benchstat {
		text = result.Benchstat
	}
	err := f.write(cmd, result, text)
	if f.save == "" {
		return err
	}
	var saved bytes.Buffer
	if jsonErr := report.JSON(&saved, result); jsonErr != nil {
		return errors.Join(err, jsonErr)
	}
	return errors.Join(err, os.WriteFile(f.save, saved.Bytes(), 0o644))
}
