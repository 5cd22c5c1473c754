package main

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/report"
)

func newRun() *cobra.Command {
	var flags simFlags
	var brokers liveRunFlags
	var allSettings, timeline, events bool
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run one scenario, with the cause of each loss and duplicate",
		Example: `  offsetlab run driver-kill
  offsetlab run driver-kill --timeline --html run.html
  offsetlab run my-scenario.yaml --consumer direct-auto --set batch.interval=2s
  offsetlab run driver-kill --brokers localhost:9092`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("run takes one scenario, a file or a name from `offsetlab list`; `compare` takes several")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(cmd, args[0])
			if err != nil {
				return err
			}
			return flags.withOptions(cmd, func(options sim.Options) error {
				r, err := brokers.run(cmd, args[0], s, options)
				if r == nil {
					return err
				}
				text := func(w io.Writer) error { return report.Run(w, r, allSettings) }
				if timeline {
					text = func(w io.Writer) error { return report.Timeline(w, r) }
				} else if events {
					text = func(w io.Writer) error { return report.Events(w, r) }
				}
				if err := errors.Join(flags.write(cmd, r, text), err); err != nil {
					return err
				}
				return heldIf(r.OK())
			})
		},
	}
	flags.register(cmd)
	brokers.register(cmd)
	cmd.Flags().BoolVar(&allSettings, "settings", false, "list every effective setting, presets and defaults too")
	cmd.Flags().BoolVar(&timeline, "timeline", false, "draw each consumer's run instead of the tables")
	cmd.Flags().BoolVar(&events, "events", false, "list everything that happened instead of the tables")
	cmd.MarkFlagsMutuallyExclusive("timeline", "events", "json")
	cmd.MarkFlagsMutuallyExclusive("timeline", "events", "settings")
	return cmd
}
