package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
)

func throughputCommand() *cobra.Command {
	var (
		brokers, topic string
		records        int64
		rounds         int
	)
	cmd := &cobra.Command{
		Use:   "throughput --brokers ADDRESS --topic NAME",
		Short: "Time real Spark's direct stream on the records that a topic holds",
		Long: "Reads the whole topic as one batch on every core, touching each record, and prints the median\n" +
			"records per second. Start-up and a first round, which warms the JVM, are left out.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if brokers == "" || topic == "" || rounds < 1 {
				return errors.New("throughput needs --brokers, --topic and at least one round")
			}
			module, err := build(cmd, "spark")
			if err != nil {
				return err
			}
			return inTempDir(func(dir string) error {
				spark, err := startThroughput(cmd.Context(), module, dir, brokers, topic, rounds+1)
				if err != nil {
					return err
				}
				defer spark.Kill()
				return reportRounds(cmd, spark, rounds, records)
			})
		},
	}
	cmd.Flags().StringVar(&brokers, "brokers", "", "the Kafka cluster to read from")
	cmd.Flags().StringVar(&topic, "topic", "", "the topic to read")
	cmd.Flags().Int64Var(&records, "records", 0, "fail unless each round reads exactly this many records")
	cmd.Flags().IntVar(&rounds, "rounds", 5, "timed rounds")
	return cmd
}

func reportRounds(cmd *cobra.Command, spark *jvm.Process, rounds int, want int64) error {
	version := <-spark.Lines
	var rates []float64
	for round := range rounds + 1 {
		records, bytes, took, err := readRound(spark, want)
		if err != nil {
			return err
		}
		name := "warm-up"
		if round > 0 {
			name = "round " + strconv.Itoa(round)
			rates = append(rates, float64(records)/took.Seconds())
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "%s: %d records, %d bytes of values, %v\n", name, records, bytes, took.Round(time.Millisecond))
	}
	slices.Sort(rates)
	median := (rates[(rounds-1)/2] + rates[rounds/2]) / 2
	fmt.Fprintf(cmd.OutOrStdout(), "%.0f records/s (Spark %s, median of %d rounds, from %.0f to %.0f)\n",
		median, version, rounds, rates[0], rates[rounds-1])
	return nil
}

func startThroughput(ctx context.Context, spark jvm.Module, dir, brokers, topic string, rounds int) (*jvm.Process, error) {
	return spark.Start(ctx, dir, []string{"-XX:+UseParallelGC", "-Xms2g"}, "Throughput", brokers, topic, strconv.Itoa(rounds))
}

// readRound fails unless the round read want records, or any if want is 0.
func readRound(spark *jvm.Process, want int64) (records, bytes int64, took time.Duration, err error) {
	_, err = fmt.Sscan(<-spark.Lines, &records, &bytes, &took)
	switch {
	case err != nil:
		err = spark.Errorf("Spark did not finish a round")
	case records == 0:
		err = errors.New("the topic is empty")
	case want != 0 && records != want:
		err = fmt.Errorf("the topic holds %d records, not %d", records, want)
	}
	return records, bytes, took, err
}
