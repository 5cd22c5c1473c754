package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/bench"
	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
)

const (
	realSpark = "real-spark"
	// sparkRounds lets the JVM compile its hot code. Only the last is timed.
	sparkRounds = 8
)

func versusCommand() *cobra.Command {
	plan := bench.DefaultPlan()
	plan.Workloads = []bench.Workload{bench.Throughput}
	cmd := &cobra.Command{
		Use:   "versus",
		Short: "Run bench's throughput on a real broker, with real Spark taking turns on the same topic",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			spark, err := build(cmd, "spark")
			if err != nil {
				return err
			}
			return withBroker(cmd, nil, func(broker *jvm.Broker) error { return versus(cmd, plan, spark, broker.Address) })
		},
	}
	cmd.Flags().IntVar(&plan.Records, "records", 5_000_000, "records in the topic")
	cmd.Flags().IntVar(&plan.Repeats, "repeats", 5, "timed runs of each subject")
	cmd.Flags().StringVar(&plan.Sync, "sync", plan.Sync, "flush or fsync")
	return cmd
}

func versus(cmd *cobra.Command, plan bench.Plan, spark jvm.Module, brokers string) error {
	server, err := remote.Connect(cmd.Context(), remote.Config{Brokers: []string{brokers}})
	if err != nil {
		return err
	}
	var version string
	timeSpark := func(ctx context.Context, b bench.Backlog) (took time.Duration, err error) {
		err = inTempDir(func(dir string) error {
			job, err := startThroughput(ctx, spark, dir, brokers, b.Topic, sparkRounds)
			if err != nil {
				return err
			}
			defer job.Kill()
			version = <-job.Lines
			for round := 0; round < sparkRounds && err == nil; round++ {
				_, _, took, err = readRound(job, int64(b.Records))
			}
			return err
		})
		return took, err
	}
	result, err := bench.Run(cmd.Context(), plan, scenarios.Consumers(), bench.Options{Server: server,
		Baselines: []bench.Baseline{{Name: realSpark, Time: timeSpark}},
		Progress: func(done, total int, next bench.Case) {
			fmt.Fprintf(cmd.ErrOrStderr(), "run %d of %d: %s\n", done+1, total, next.Subject)
		}})
	if err = errors.Join(err, server.Close()); err != nil {
		return err
	}
	medians := map[string]float64{}
	for _, row := range result.Rows {
		medians[row.Subject] = row.Figures[bench.RecordsPerSecond].Median
	}
	if err := result.Text(cmd.OutOrStdout()); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "\nThe exception is %s: Spark %s itself, in round %d of a new JVM. direct-manual is %.1f times as fast.\n",
		realSpark, version, sparkRounds, medians["direct-manual"]/medians[realSpark])
	return err
}
