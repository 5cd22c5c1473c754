package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/report"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func newCompare() *cobra.Command {
	var flags simFlags
	cmd := &cobra.Command{
		Use:   "compare [SCENARIO...]",
		Short: "Show which consumer loses or repeats records in which failure",
		Long: `Compare runs scenarios against consumers and prints one table. A scenario is
a file, a built-in name, or a whole set from "offsetlab list". The default is
the core set.`,
		Example: `  offsetlab compare
  offsetlab compare --set sink=upsert
  offsetlab compare driver-kill my-scenario.yaml --consumer receiver-wal --consumer direct-manual`,
		RunE: func(cmd *cobra.Command, args []string) error {
			var all []*spec.Scenario
			names := expandSets(args)
			for _, name := range names {
				s, err := flags.load(cmd, name)
				if err != nil {
					return err
				}
				all = append(all, s)
			}
			return flags.withOptions(cmd, func(options sim.Options) error {
				var reports []*sim.Report
				var unfit error
				var leftOut []string
				held := true
				for i, s := range all {
					r, err := sim.Run(cmd.Context(), s, scenarios.Offered(), options)
					if _, settings := errors.AsType[sim.SettingsError](err); settings && flags.overrides(names[i]) {
						unfit, leftOut = cmp.Or(unfit, err), append(leftOut, s.Name)
						continue
					} else if err != nil {
						return err
					}
					reports, held = append(reports, r), held && r.OK()
				}
				if reports == nil {
					return unfit
				} else if unfit != nil {
					fmt.Fprintf(cmd.ErrOrStderr(), "not run: %s: %v\n", strings.Join(leftOut, ", "), unfit)
				}
				if err := flags.write(cmd, reports, func(w io.Writer) error { return report.Compare(w, reports) }); err != nil {
					return err
				}
				return heldIf(held)
			})
		},
	}
	flags.register(cmd)
	return cmd
}

// expandSets replaces the name of a set with those of its scenarios.
func expandSets(args []string) (names []string) {
	if len(args) == 0 {
		args = []string{scenarios.CoreSet}
	}
	for _, arg := range args {
		set := scenarios.Set(arg)
		for _, entry := range set {
			names = append(names, entry.Name)
		}
		if len(set) == 0 {
			names = append(names, arg)
		}
	}
	return names
}
