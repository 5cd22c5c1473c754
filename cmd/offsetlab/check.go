package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/harness"
	"github.com/offsetlab/offsetlab/sim/report"
)

func newCheck() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [SCENARIO] -- COMMAND...",
		Short: "Crash your own consumer, in any language, and say if it keeps its promise",
		Long: `Check runs COMMAND against a fake cluster on loopback, again and again, with a
kill, a stop, a pause, a rebalance or a failing sink or commit in a different
place each time. Without a SCENARIO it runs the standard suite.

The command finds the cluster in $OFFSETLAB_BROKERS, $OFFSETLAB_TOPIC and
$OFFSETLAB_GROUP. Each record's value is an id, and a line on stdout with that
id is the record's output.

Arguments, --env and --config may hold {brokers}, {topic}, {group}, {trial},
{instance}, {dir}, {url}, {config}, {port:NAME}, {sink:NAME} and {sink-port:NAME}.`,
		Example: `  offsetlab check -- python3 consumer.py
  offsetlab check --promise exactly-once --topic payments --value '{"id": "{id}"}' --id uuid \
    --sink-proxy db=127.0.0.1:5432 --env 'DB=postgres://app@{sink:db}/app' \
    --setup 'psql app -c "truncate paid"' --read-back 'psql app -Atc "select id from paid"' -- ./service`,
		ValidArgsFunction: completeScenarios,
		RunE: func(cmd *cobra.Command, args []string) error {
			dash := cmd.ArgsLenAtDash()
			if dash < 0 || dash > 1 || dash == len(args) {
				return errors.New("put your consumer's command after --, as in: offsetlab check -- ./consumer")
			}
			return f.run(cmd, args[:dash], args[dash:])
		},
	}
	f.register(cmd)
	return cmd
}

func (f *checkFlags) run(cmd *cobra.Command, scenario, command []string) error {
	options, err := f.parse(scenario, command)
	if err != nil {
		return err
	}
	if options.Scenario != nil && cmd.Flags().Changed("seed") {
		options.Scenario.Seed = options.Seed
	}
	if f.junit != "" {
		if err := checkTarget(f.junit, ".xml"); err != nil {
			return fmt.Errorf("--junit: %w", err)
		}
	}
	// Before the work, not after it. An earlier run's report must not stand for this one.
	err = f.saveJUnit(func(w io.Writer) error {
		return report.JUnitError(w, options.Name, errors.New("the check did not finish"))
	})
	if f.out != "" {
		err = errors.Join(err, os.MkdirAll(f.out, 0o755))
	}
	if err != nil {
		return err
	}

	progress := newProgress()
	options.Progress = func(done, total int) { progress.show("%d of %d trials", done, total) }
	result, err := harness.Check(cmd.Context(), options)
	progress.clear()
	if err != nil {
		return errors.Join(err, f.saveJUnit(func(w io.Writer) error { return report.JUnitError(w, options.Name, err) }))
	}

	var unsaved error
	text := result.Report(func(c *explore.Counterexample) []string {
		files, err := result.Save(c, f.out)
		if err != nil {
			unsaved = err
			return nil
		}
		return []string{
			fmt.Sprintf("replay:   offsetlab check %s, with the same flags and command", files.Scenario),
			"history:  " + files.History, "timeline: " + files.Timeline,
		}
	})
	r := &explore.Report{Scenario: "standard suite", Seed: options.Seed, About: result.Headline(), Results: []explore.Result{result.Result}}
	if s := options.Scenario; s != nil {
		r.Scenario, r.Seed = s.Name, s.Seed
	}
	written := f.write(cmd, r, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, text)
		return err
	})
	err = errors.Join(unsaved, written, f.saveJUnit(func(w io.Writer) error { return report.JUnit(w, result) }))
	return cmp.Or(err, heldIf(result.Kept()))
}

func (f *checkFlags) saveJUnit(write func(io.Writer) error) error {
	if f.junit == "" {
		return nil
	}
	var text bytes.Buffer
	if err := write(&text); err != nil {
		return err
	}
	return os.WriteFile(f.junit, text.Bytes(), 0o644)
}
