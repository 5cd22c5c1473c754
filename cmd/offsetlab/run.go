package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/report"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world/live"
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

// liveRunFlags move `run` to a real cluster.
type liveRunFlags struct {
	brokerFlags
	virtualClock bool
}

func (f *liveRunFlags) register(cmd *cobra.Command) {
	f.brokerFlags.register(cmd)
	f.details.BoolVar(&f.virtualClock, "virtual-clock", false, "with --brokers, skip all waiting: the run is quick and repeatable")
	cmd.Flags().AddFlagSet(f.details)
}

// run is sim.Run in the world that the flags ask for. A report may come with an
// error, if the cluster could not be cleaned up.
func (f *liveRunFlags) run(cmd *cobra.Command, nameOrPath string, s *spec.Scenario, options sim.Options) (r *sim.Report, err error) {
	if cmd.Flags().Changed("brokers") {
		if err := remote.Check(s); err != nil {
			return nil, err
		}
	}
	err = f.withServer(cmd, func(server *remote.Server) error {
		var where string
		if server != nil {
			options.World, options.AtOnce = live.World{Server: server, VirtualClock: f.virtualClock}.Run, true
			where = "a real cluster (Kafka " + server.Version() + "), with a virtual clock"
		}
		if server != nil && !f.virtualClock {
			where = "a real cluster (Kafka " + server.Version() + "), in real time"
			fmt.Fprintln(cmd.ErrOrStderr(), "The scenario plays in real time, which may be minutes; --virtual-clock skips the waiting.")
			if _, builtIn := scenarios.Find(nameOrPath); builtIn { // its counts hold for exact timing
				s.Expect = nil
			}
		}
		if r, err = sim.Run(cmd.Context(), s, scenarios.Offered(), options); err == nil {
			r.World = where
		}
		return err
	})
	return r, err
}
