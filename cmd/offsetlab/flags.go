package main

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/report"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store/storeurl"
)

// outputFlags choose the form of any command's result.
type outputFlags struct {
	json bool
	html pageFile
}

func (f *outputFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "print the result as JSON")
	cmd.Flags().Var(&f.html, "html", "also save the result as a web page in `FILE`")
}

// write prints result as JSON or through text, and saves any page of it: see writePage.
func (f *outputFlags) write(cmd *cobra.Command, result any, text func(io.Writer) error) error {
	if f.json {
		text = func(w io.Writer) error { return report.JSON(w, result) }
	}
	return errors.Join(text(cmd.OutOrStdout()), f.html.save(result))
}

// simFlags are shared by the commands that run the built-in consumers.
type simFlags struct {
	outputFlags
	consumers []string
	set       []string
	seed      int64
	conf      string
	store     string
}

func (f *simFlags) register(cmd *cobra.Command) {
	f.outputFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.consumers, "consumer", nil, "run only the consumer `NAME` (repeats)")
	flags.StringArrayVar(&f.set, "set", nil, "override a setting for every consumer, as `KEY=VALUE` (repeats)")
	flags.Int64Var(&f.seed, "seed", 0, "break ties with the seed `N` instead of the scenario's")
	flags.StringVar(&f.conf, "conf", "", "read a real job's spark-defaults.conf, spark-submit script or Kafka properties `FILE`")
	flags.StringVar(&f.store, "store", "", "keep offsets and output at `URL`: sqlite:FILE, mysql://, redis:// or zookeeper://")
	cmd.ValidArgsFunction = completeScenarios
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("consumer", completeConsumers)
	_ = cmd.RegisterFlagCompletionFunc("set", completeSettings)
}

// load reads a scenario. A built-in one's expectations describe its own
// settings, so they lapse when the command line changes those.
func (f *simFlags) load(cmd *cobra.Command, nameOrPath string) (*spec.Scenario, error) {
	s, err := scenarios.Load(nameOrPath)
	if err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("seed") {
		s.Seed = f.seed
	}
	if f.overrides(nameOrPath) {
		s.Expect = nil
	}
	return s, nil
}

// overrides reports whether the flags change the settings of a built-in scenario.
func (f *simFlags) overrides(nameOrPath string) bool {
	_, builtIn := scenarios.Find(nameOrPath)
	return builtIn && (len(f.set) > 0 || f.conf != "")
}

// refuseEmptyFlags keeps an unset shell variable, as in --conf "$FILE", from
// giving an answer to another question.
func refuseEmptyFlags(cmd *cobra.Command, _ []string) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		kind, text := flag.Value.Type(), flag.Value.String()
		if kind == "string" && text == "" || kind == "stringSlice" && text == "[]" {
			err = fmt.Errorf("--%s is empty; give it a value, or leave it out", flag.Name)
		}
	})
	return err
}

// withOptions calls use with what the flags ask for, and then closes any store.
func (f *simFlags) withOptions(cmd *cobra.Command, use func(sim.Options) error) error {
	set, err := config.ParseSet(f.set)
	if err != nil {
		return err
	}
	options := sim.Options{Consumers: f.consumers, Set: set.Values}
	if f.conf != "" {
		job, err := config.ReadConf(f.conf, sim.Keys(scenarios.Consumers()))
		if err != nil {
			return err
		}
		options.Job = &job
	}
	if f.store == "" {
		return use(options)
	}
	if options.Store, err = storeurl.Connect(cmd.Context(), f.store); err != nil {
		return err
	}
	err = use(options)
	if closeErr := options.Store.Close(); closeErr != nil && errors.Is(err, errNotHeld) {
		return closeErr
	} else if closeErr != nil {
		return errors.Join(err, closeErr)
	}
	return err
}
