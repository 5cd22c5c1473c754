package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/internal/textfile"
	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/harness"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// maxTemplateMiB bounds --config and --records.
const maxTemplateMiB = 16

type checkFlags struct {
	outputFlags
	options harness.Options

	promise, junit, out     string
	env, headers, proxies   []string
	config                  string
	id, key, value, records string
	output, match, skip     string
	readBack, setUp         string
}

func (f *checkFlags) register(cmd *cobra.Command) {
	flags, o := cmd.Flags(), &f.options
	flags.SortFlags = false
	flags.StringVar(&f.promise, "promise", string(explore.AtLeastOnce), "at-least-once, at-most-once or exactly-once")

	flags.StringSliceVar(&o.Topics, "topic", nil, "the consumer reads the topic `NAME` (repeats; default "+harness.DefaultTopic+")")
	flags.IntVar(&o.Partitions, "partitions", harness.DefaultPartitions, "give each topic `N` partitions")
	flags.StringVar(&o.Group, "group", harness.DefaultGroup, "the consumer group's `NAME`")
	flags.StringArrayVar(&f.env, "env", nil, "set `KEY=VALUE` for the command (repeats)")
	flags.StringVar(&f.config, "config", "", "fill in the template `FILE` for each instance, as {config}")

	flags.StringVar(&f.id, "id", string(harness.Tokens), "the `FORMAT` of ids: token, uuid or int")
	flags.StringVar(&f.value, "value", "", "make each record's value from a `TEMPLATE` with {id}")
	flags.StringVar(&f.key, "key", "", "make each record's key from a `TEMPLATE`")
	flags.StringArrayVar(&f.headers, "header", nil, "give each record the header `NAME=TEMPLATE` (repeats)")
	flags.StringVar(&f.records, "records", "", "take the records' templates in turn from a JSON Lines `FILE`")

	flags.StringVar(&f.output, "output", "", "`WHERE` ids come out: stdout (default), stderr, file:PATH, topic:NAME or reported")
	flags.StringVar(&f.match, "output-match", "", "take only lines that match `REGEXP` as output")
	flags.StringVar(&f.readBack, "read-back", "", "take as output the ids that the shell `COMMAND` lists, a row to a line")
	flags.StringVar(&f.setUp, "setup", "", "run the shell `COMMAND` before each trial")
	flags.BoolVar(&o.Output.Upsert, "upsert", false, "the sink keeps one copy of a record, however often it is output")
	flags.StringVar(&f.skip, "skip-match", "", "lines that match `REGEXP` declare their ids skipped")
	flags.StringVar(&o.Output.SkipTopic, "dead-letter-topic", "", "ids in the topic `NAME` are declared skipped")
	flags.StringArrayVar(&f.proxies, "sink-proxy", nil, "reach the database at `NAME=HOST:PORT` through the harness, as {sink:NAME} (repeats)")

	flags.DurationVar(&o.Startup, "startup", harness.DefaultStartup, "wait this long for a new instance to join or fetch")
	flags.DurationVar(&o.Drain, "drain", harness.DefaultDrain, "wait this long for a sign of progress")
	flags.DurationVar(&o.Grace, "grace", harness.DefaultGrace, "wait this long for an exit after SIGTERM")
	flags.IntVar(&o.Parallel, "parallel", 0, "run `N` trials at once (default: all, or one if they share a database or file)")
	flags.StringVar(&o.Only, "only", "", "run just the `TRIAL` of this name, after the control")
	flags.Int64Var(&o.Seed, "seed", 0, "vary the records' keys, and where the standard suite strikes in a batch, with the seed `N`")
	for name, advice := range builtInOnly {
		flags.Func(name, "", func(string) error { return errors.New(advice) })
		flags.Lookup(name).Hidden = true
	}

	flags.StringVar(&f.out, "out", "", "save counterexamples in `DIR` (default: a new temporary directory)")
	flags.StringVar(&f.junit, "junit", "", "also save the result as JUnit XML in `FILE`")
	f.outputFlags.register(cmd)
	for name, values := range map[string][]string{
		"promise": {string(explore.AtLeastOnce), string(explore.AtMostOnce), string(explore.ExactlyOnce)},
		"id":      {string(harness.Tokens), string(harness.UUIDs), string(harness.Integers)},
	} {
		// This fails only for a flag that does not exist.
		_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
	}
}

// builtInOnly are flags that other commands have, with what to do in their place.
var builtInOnly = map[string]string{
	"consumer": "check runs the command after --; for a built-in consumer, use offsetlab explore",
	"set":      "settings are for built-in consumers; configure your own with its arguments, --env or --config",
}

// checkSettings word what the harness asks for, where that is not a flag of the same name.
var checkSettings = map[string]string{
	"brokers": "$" + harness.EnvBrokers + " or {brokers}", "payload": "--value or --records", "report": "a POST to $" + harness.EnvURL + "/output",
}

func (f *checkFlags) parse(scenario, command []string) (o harness.Options, err error) {
	o = f.options
	o.Name, o.Promise, o.IDs = filepath.Base(command[0]), explore.Guarantee(f.promise), harness.IDFormat(f.id)
	o.Command = &harness.Command{Args: command, Env: f.env}
	o.Setting = func(name string) string { return cmp.Or(checkSettings[name], "--"+name) }
	if len(scenario) > 0 {
		if o.Scenario, err = scenarios.Load(scenario[0]); err != nil {
			return o, err
		}
	}
	for _, parse := range []func(*harness.Options) error{f.parseCommand, f.parsePayloads, f.parseOutput} {
		if err := parse(&o); err != nil {
			return o, err
		}
	}
	f.parseHooks(&o)
	return o, nil
}

// readTemplate refuses text that decoding has damaged, since the consumer would get the damage.
func readTemplate(path string) (string, error) {
	text, err := textfile.Load(path, maxTemplateMiB)
	if before, _, damaged := strings.Cut(text, string(utf8.RuneError)); damaged {
		return "", fmt.Errorf("line %d: a character is not UTF-8; save the file as UTF-8", strings.Count(before, "\n")+1)
	}
	return text, err
}

// pairs splits the values of a flag at their first =.
func pairs(flag, form string, values []string, use func(name, value string)) error {
	for i, pair := range values {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return fmt.Errorf("--%s number %d is not of the form %s", flag, i+1, form)
		}
		use(name, value)
	}
	return nil
}

func (f *checkFlags) parseCommand(o *harness.Options) error {
	if f.config != "" {
		text, err := readTemplate(f.config)
		if err != nil {
			return fmt.Errorf("--config %s: %w", f.config, err)
		}
		o.Command.Config, o.Command.ConfigName = text, filepath.Base(f.config)
	}
	o.SinkProxies = map[string]string{}
	return cmp.Or(
		pairs("env", "KEY=VALUE", f.env, func(string, string) {}),
		pairs("sink-proxy", "NAME=HOST:PORT", f.proxies, func(name, addr string) { o.SinkProxies[name] = addr }),
	)
}

func (f *checkFlags) parsePayloads(o *harness.Options) error {
	inline := f.key != "" || f.value != "" || len(f.headers) > 0
	switch {
	case inline && f.records != "":
		return errors.New("--records replaces --key, --value and --header; keep one or the others")
	case inline:
		o.Templates = []harness.Template{{Record: harness.Record{Value: []byte(cmp.Or(f.value, "{id}"))}}}
		t := &o.Templates[0]
		if f.key != "" {
			t.Key = []byte(f.key)
		}
		return pairs("header", "NAME=TEMPLATE", f.headers, func(name, value string) {
			t.Headers = append(t.Headers, harness.Header{Key: name, Value: []byte(value)})
		})
	case f.records != "":
		text, err := readTemplate(f.records)
		if err == nil {
			o.Templates, err = harness.ParseTemplates([]byte(text), o.IDs)
		}
		if err != nil {
			return fmt.Errorf("--records %s: %w", f.records, err)
		}
	}
	return nil
}

func (f *checkFlags) parseOutput(o *harness.Options) (err error) {
	out := &o.Output
	switch kind, name, _ := strings.Cut(f.output, ":"); {
	case f.output != "" && f.readBack != "":
		return errors.New("--read-back replaces --output; keep one")
	case f.output == "", f.output == "stdout":
	case f.output == "stderr":
		out.Stderr = true
	case f.output == "reported":
		out.Reported = true
	case kind == "file" && name != "":
		out.File = name
	case kind == "topic" && name != "":
		out.Topic = name
	default:
		return fmt.Errorf("--output %s: %s", f.output, spec.Suggest(f.output, []string{"stdout", "stderr", "file:PATH", "topic:NAME", "reported"}))
	}
	if f.match != "" {
		if out.Match, err = regexp.Compile(f.match); err != nil {
			return fmt.Errorf("--output-match: %w", err)
		}
	}
	if f.skip != "" {
		if out.SkipMatch, err = regexp.Compile(f.skip); err != nil {
			return fmt.Errorf("--skip-match: %w", err)
		}
	}
	return nil
}

func (f *checkFlags) parseHooks(o *harness.Options) {
	if f.setUp != "" {
		o.SetUp = func(ctx context.Context, t harness.Trial) error {
			_, err := t.Shell(ctx, f.setUp)
			return err
		}
	}
	if f.readBack != "" {
		o.Output.ReadBack = func(ctx context.Context, t harness.Trial) ([]string, error) { return t.Shell(ctx, f.readBack) }
	}
	// Hooks that name the trial give each its own database. Every look at it starts a process.
	hooks := slices.DeleteFunc([]string{f.setUp, f.readBack}, func(line string) bool { return line == "" })
	if o.Parallel == 0 && len(hooks) > 0 && !slices.ContainsFunc(hooks, func(line string) bool { return !harness.PerTrial(line) }) {
		o.Parallel = 4 * runtime.GOMAXPROCS(0)
	}
}
