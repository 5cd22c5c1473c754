// Package harness tests a consumer that brings its own Kafka client: a Go
// function or a command. It starts the consumer on a fake cluster, watches its
// requests and its output, injects faults, and records a history for the
// checker.
//
// Most programs want package simtest or `offsetlab check`, which are built on it.
package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"regexp"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Defaults for what Options leave out.
const (
	DefaultTopic      = "orders"
	DefaultGroup      = "offsetlab"
	DefaultPartitions = 3
	DefaultStartup    = 30 * time.Second
	DefaultDrain      = 10 * time.Second
	DefaultGrace      = 10 * time.Second
)

// longDrain multiplies the drain where that is cheap or decides a verdict: on
// a virtual clock, and to confirm a stall. A minute outlasts common back-offs.
const longDrain = 6

// Options describe a consumer and how to test it.
type Options struct {
	// Name stands for the consumer in results.
	Name    string
	Promise explore.Guarantee
	// Func or Command is the consumer. Func runs until its context ends.
	Func    func(context.Context, *Instance) error
	Command *Command

	// Scenario replaces the standard suite.
	Scenario *spec.Scenario
	// Only names the one trial to run after the control.
	Only string
	// Seed varies the standard suite: the records' keys, and where in a batch faults strike.
	Seed int64

	Topics     []string
	Partitions int
	Group      string
	IDs        IDFormat
	// Payload makes the record that carries an id. Without it, the id is the value.
	Payload func(topic, id string) Record
	// Templates, taken in turn, replace Payload.
	Templates []Template

	Output Output
	// SetUp runs before each trial.
	SetUp func(context.Context, Trial) error
	// SinkProxies maps names to the addresses of the consumer's databases.
	SinkProxies map[string]string

	// Startup bounds the wait for a first fetch, Drain that for a sign of
	// progress, and Grace that for an exit after a graceful stop.
	Startup, Drain, Grace time.Duration
	// Parallel is how many trials run at once. Zero means one if they may
	// share state, and otherwise as many as the consumer's start-up cost allows.
	Parallel int
	// Virtual, if set, runs a trial of a Func on a virtual clock. The trial
	// calls alive often, for as long as that clock moves.
	Virtual func(trial func(alive func())) error

	// Setting turns "drain", "topic" and the like into the way in which the
	// user sets them, for messages. The default gives "--drain".
	Setting func(name string) string
	// Progress, if set, hears how many trials have ended.
	Progress func(done, total int)
}

// Output says where the consumer's work shows. The zero value is what a Func
// reports, or a Command's stdout.
type Output struct {
	// At most one of these is set. Reported is implied for a Func.
	Reported, Stderr bool
	File, Topic      string
	// ReadBack lists what the sink holds, in one entry for each copy of an id.
	ReadBack func(context.Context, Trial) ([]string, error)

	// Match narrows the lines that are output. SkipMatch picks lines that
	// declare a record skipped, and SkipTopic is a dead-letter topic.
	Match, SkipMatch *regexp.Regexp
	SkipTopic        string
	// Upsert means that the sink keeps one copy of a record, however often it is output.
	Upsert bool
}

// A Trial is one run of the consumer on a new cluster.
type Trial struct {
	// Number differs between the trials of one check.
	Number int
	// Dir is empty when the trial starts, outlives kills, and is removed afterwards.
	Dir string
}

// A SetupError says why a consumer could not be tested at all.
type SetupError struct {
	Problem string
	// Log is the tail of the consumer's stderr.
	Log string
}

func (e *SetupError) Error() string { return e.Problem + logTail(e.Log) }

func logTail(log string) string {
	if log == "" {
		return ""
	}
	return "\nthe end of its stderr:\n" + indent(log, "  ")
}

// complete fills in the defaults and returns the first mistake.
func (o *Options) complete() error {
	var err error
	if o.Promise, err = explore.ParsePromise(string(o.Promise)); err != nil {
		return err
	}
	if o.Setting == nil {
		o.Setting = func(name string) string { return "--" + name }
	}
	if err := o.validate(); err != nil {
		return err
	}
	if err := o.nameTopics(); err != nil {
		return err
	}
	o.Name, o.Group = cmp.Or(o.Name, "consumer"), cmp.Or(o.Group, DefaultGroup)
	o.Partitions, o.IDs = cmp.Or(o.Partitions, DefaultPartitions), cmp.Or(o.IDs, Tokens)
	if o.Virtual != nil {
		o.Drain = cmp.Or(o.Drain, longDrain*DefaultDrain)
	}
	o.Startup, o.Drain, o.Grace = cmp.Or(o.Startup, DefaultStartup), cmp.Or(o.Drain, DefaultDrain), cmp.Or(o.Grace, DefaultGrace)
	if o.Func != nil && o.Output.Topic == "" && o.Output.ReadBack == nil {
		o.Output.Reported = true
	}
	if slices.Contains(o.Topics, o.Output.Topic) || slices.Contains(o.Topics, o.Output.SkipTopic) {
		return errors.New("a topic cannot be both the consumer's input and its output")
	}
	if len(o.Templates) > 0 {
		return o.useTemplates()
	}
	return nil
}

func (o *Options) validate() error {
	out, outputs := &o.Output, 0
	for _, given := range []bool{out.Reported, out.Stderr, out.File != "", out.Topic != "", out.ReadBack != nil} {
		if given {
			outputs++
		}
	}
	switch {
	case (o.Func == nil) == (o.Command == nil) || o.Command != nil && len(o.Command.Args) == 0:
		return errors.New("give the consumer as either a function or a command")
	case outputs > 1:
		return errors.New("the consumer's output is given in more than one way; keep one")
	case o.Func != nil && (out.Stderr || out.File != ""):
		return errors.New("only a child process has its output in a file or on stderr")
	case out.Match != nil && (o.Func != nil || !out.isLines()):
		return fmt.Errorf("%s narrows lines, and this consumer's output is not lines", o.Setting("output-match"))
	case o.Virtual != nil && (o.Func == nil || len(o.SinkProxies) > 0):
		return errors.New("virtual time cannot reach a child process or a database; use real time")
	case min(o.Startup, o.Drain, o.Grace) < 0 || min(o.Parallel, o.Partitions) < 0:
		return errors.New("waits and counts cannot be negative")
	}
	if _, err := o.IDs.lookUp(); err != nil {
		return err
	}
	for name, addr := range o.SinkProxies {
		if host, port, err := net.SplitHostPort(addr); err != nil || host == "" || port == "" {
			return fmt.Errorf("the sink proxy %q has the address %q; want HOST:PORT", name, addr)
		}
	}
	return nil
}

// nameTopics makes the scenario's topics and the consumer's agree.
func (o *Options) nameTopics() error {
	if o.Scenario == nil {
		if len(o.Topics) == 0 {
			o.Topics = []string{DefaultTopic}
		}
		if len(slices.Compact(slices.Sorted(slices.Values(o.Topics)))) < len(o.Topics) {
			return fmt.Errorf("the topics %v name one twice", o.Topics)
		}
		return nil
	}
	if err := o.Scenario.Validate(); err != nil {
		return err
	}
	switch own := o.Scenario.TopicNames(); {
	case len(o.Topics) == 0:
		o.Topics = own
	case len(o.Topics) == 1 && len(own) == 1:
		s, topic := o.Scenario.Clone(), o.Topics[0]
		s.Topics = map[string]int{topic: s.Topics[own[0]]}
		for i := range s.Traffic {
			s.Traffic[i].Topic = topic
		}
		for i := range s.Faults {
			if s.Faults[i].Topic != "" {
				s.Faults[i].Topic = topic
			}
		}
		o.Scenario = s
	case !slices.Equal(slices.Sorted(slices.Values(o.Topics)), own):
		return fmt.Errorf("the scenario has the topics %v, and the consumer reads %v; make them agree", own, o.Topics)
	}
	o.Output.Upsert = o.Output.Upsert || o.Scenario.Config["sink"] == "upsert"
	return nil
}
