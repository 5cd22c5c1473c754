package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/offsetlab/offsetlab/conformance/internal/jvm"
	"github.com/offsetlab/offsetlab/conformance/internal/spark"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// attempts is how often a run is tried whose timing slips.
const attempts = 3

func compareCommand() *cobra.Command {
	var (
		parallel  int
		consumers []string
		keep      string
	)
	cmd := &cobra.Command{
		Use:   "conformance [SCENARIO...]",
		Short: "Run scenarios (default: every case) on real Spark and on the simulator, and compare",
		Args:  cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, names []string) error {
			if parallel < 1 {
				return errors.New("--parallel must be at least 1")
			}
			pairs, err := simulateAll(cmd.Context(), names, consumers)
			if err != nil {
				return err
			}
			module, err := build(cmd, "spark")
			if err != nil {
				return err
			}
			return withBroker(cmd, jvm.QuickStart, func(broker *jvm.Broker) error {
				measure := func(dir string) error {
					lab := spark.Lab{Spark: module, Brokers: broker.Address}
					if err := measureAll(cmd.Context(), lab, dir, pairs, parallel, cmd.ErrOrStderr()); err != nil {
						return err
					}
					return report(cmd.OutOrStdout(), pairs, broker.Version)
				}
				if keep == "" {
					return inTempDir(measure)
				}
				return measure(keep)
			})
		},
	}
	cmd.Flags().IntVar(&parallel, "parallel", 2, "Spark processes at a time")
	cmd.Flags().StringArrayVar(&consumers, "consumer", nil, "run only this consumer (repeats)")
	cmd.Flags().StringVar(&keep, "keep", "", "leave each run's log, sink and checkpoint in this `folder`")
	return cmd
}

// simulateAll runs the simulator, and so refuses bad input before any JVM starts.
func simulateAll(ctx context.Context, names, consumers []string) (pairs []*pair, err error) {
	if len(names) == 0 {
		dir, err := home(ctx)
		if err != nil {
			return nil, err
		}
		if names, err = caseFiles(dir); err != nil {
			return nil, err
		}
	}
	for _, name := range names {
		s, err := scenarios.Load(name)
		if err != nil {
			return nil, err
		}
		more, err := simulate(ctx, s, consumers)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Name, err)
		}
		pairs = append(pairs, more...)
	}
	return pairs, nil
}

func caseFiles(home string) (paths []string, err error) {
	entries, err := os.ReadDir(filepath.Join(home, "cases"))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".yaml" {
			paths = append(paths, filepath.Join(home, "cases", entry.Name()))
		}
	}
	return paths, err
}

// simulate returns a pair for each of the scenario's consumers, with the simulator's half filled in.
func simulate(ctx context.Context, s *spec.Scenario, consumers []string) (pairs []*pair, err error) {
	report, err := sim.Run(ctx, s, scenarios.Consumers(), sim.Options{Consumers: consumers})
	if err != nil {
		return nil, err
	}
	for _, result := range report.Results {
		p := &pair{scenario: s, simulated: result}
		if p.consumer, err = onSpark(ctx, s, result); err != nil {
			return nil, err
		}
		pairs = append(pairs, p)
	}
	return pairs, nil
}

// onSpark describes the consumer of a result to Spark. Only a world is shown
// a consumer's program, so it poses as one.
func onSpark(ctx context.Context, s *spec.Scenario, result sim.Result) (consumer spark.Consumer, err error) {
	_, err = sim.Run(ctx, s, scenarios.Consumers(), sim.Options{
		Consumers: []string{result.Consumer},
		World: func(_ context.Context, _ *spec.Scenario, program *world.Program, _ world.RunOptions) (*history.History, error) {
			consumer, err = spark.NewConsumer(s, result.Settings, *program)
			return new(history.History), err
		},
	})
	return consumer, err
}

// measureAll fills in Spark's half of each pair. A run that fails is kept as
// that pair's result, and the others go on.
func measureAll(ctx context.Context, lab spark.Lab, dir string, pairs []*pair, parallel int, progress io.Writer) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var (
		group errgroup.Group
		mu    sync.Mutex
		done  int
	)
	group.SetLimit(parallel)
	for _, p := range pairs {
		group.Go(func() error {
			for range attempts {
				p.err = p.measure(ctx, lab, dir)
				if !errors.Is(p.err, spark.ErrSlipped) {
					break
				}
			}
			if ctx.Err() != nil {
				return ctx.Err()
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			fmt.Fprintf(progress, "%d/%d %s, %s: %s\n", done, len(pairs), p.scenario.Name, p.simulated.Consumer, p.agreement())
			return nil
		})
	}
	return group.Wait()
}
