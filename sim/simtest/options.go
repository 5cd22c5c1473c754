package simtest

import (
	"context"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim/harness"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// An Option adjusts Check or Run.
type Option func(*config)

type config struct {
	harness.Options
	t       *testing.T
	process bool
	saveIn  string
	err     error
}

// settings name the options in the harness's messages.
var settings = map[string]string{
	"startup": "simtest.Startup", "drain": "simtest.Drain", "grace": "simtest.Grace", "topic": "simtest.Topics",
	"setup": "simtest.SetUp", "payload": "simtest.Payload", "report": "Env.Output", "sink-proxy": "simtest.SinkProxy and Env.Output",
	"output-match": "simtest.OutputMatch", "brokers": "Env.Brokers, and in virtual time Env.Dial",
}

func configure(t *testing.T, promise Promise, options []Option) *config {
	c := &config{t: t, Options: harness.Options{
		Name: t.Name(), Promise: promise, Only: os.Getenv(onlyVariable), Setting: func(name string) string { return settings[name] },
	}}
	for _, option := range options {
		option(c)
	}
	return c
}

// VirtualTime runs each trial in a testing/synctest bubble, where waiting costs
// nothing. The client must connect through Env.Dial, and franz-go needs
// go test -tags synctests.
func VirtualTime() Option { return func(c *config) { c.Virtual = bubbles(c.t) } }

// Topics names the topics that the consumer reads. The default is "orders".
func Topics(names ...string) Option { return func(c *config) { c.Topics = names } }

// Partitions sets how many each topic has. The default is 3.
func Partitions(n int) Option { return func(c *config) { c.Partitions = n } }

// Group names the consumer group.
func Group(name string) Option { return func(c *config) { c.Group = name } }

// A Record has the Key, Value and Headers of one Kafka record.
type Record = harness.Record

// A Header has a Key and a Value.
type Header = harness.Header

// Payload makes each record from its id, which the consumer must pass on to
// its output. Without it, a record's value is its id.
func Payload(record func(id string) Record) Option {
	return PayloadByTopic(func(_, id string) Record { return record(id) })
}

// PayloadByTopic is Payload for topics whose records differ.
func PayloadByTopic(record func(topic, id string) Record) Option {
	return func(c *config) { c.Payload = record }
}

// Formats of ids, for a schema that demands one.
const (
	UUIDs    = harness.UUIDs
	Integers = harness.Integers
)

// IDs sets the format of ids. By default they are "id" and 16 hex digits.
func IDs(format harness.IDFormat) Option { return func(c *config) { c.IDs = format } }

// Upsert declares that the sink keeps one copy of a record, however often it is output.
func Upsert() Option { return func(c *config) { c.Output.Upsert = true } }

// OutputTopic takes as output the ids in a topic, read committed.
func OutputTopic(name string) Option { return func(c *config) { c.Output.Topic = name } }

// DeadLetterTopic takes the ids in a topic as skipped.
func DeadLetterTopic(name string) Option { return func(c *config) { c.Output.SkipTopic = name } }

// OutputFile takes as output the lines with an id that the consumer appends to
// a file. {dir} in the path stands for Env.Dir. It implies Process.
func OutputFile(path string) Option { return func(c *config) { c.Output.File = path } }

// OutputMatch narrows the lines of an OutputFile that are output.
func OutputMatch(lines *regexp.Regexp) Option { return func(c *config) { c.Output.Match = lines } }

// A Trial has the Number and Dir that its Envs have as Trial and Dir.
type Trial = harness.Trial

// ReadBack takes as output what list finds in your database: an entry for each
// row, with the id in it. It is called many times in a trial, and only the last
// call must succeed. It implies Process.
func ReadBack(list func(context.Context, Trial) ([]string, error)) Option {
	return func(c *config) { c.Output.ReadBack = list }
}

// SetUp runs before each trial, to empty or create your database.
func SetUp(prepare func(context.Context, Trial) error) Option {
	return func(c *config) { c.SetUp = prepare }
}

// SinkProxy lets the harness hold, fail and cut the connections to your
// database at addr. The consumer must connect to Env.Sinks[name] instead.
func SinkProxy(name, addr string) Option {
	return func(c *config) {
		if c.SinkProxies == nil {
			c.SinkProxies = map[string]string{}
		}
		c.SinkProxies[name] = addr
	}
}

// Process runs each life of the consumer in a child process, and kills with
// SIGKILL. The child is the test binary: it runs this test again up to this
// call, so whatever must happen only once belongs in SetUp or behind InChild.
func Process() Option { return func(c *config) { c.process = true } }

// Scenario runs a scenario instead of the standard suite, and then again with
// kills and stops added.
func Scenario(s *spec.Scenario) Option { return func(c *config) { c.Scenario = s } }

// ScenarioFile is Scenario for a file, such as a saved counterexample.
func ScenarioFile(path string) Option {
	return func(c *config) { c.Scenario, c.err = spec.Load(path) }
}

// Only runs just one trial, by its name, after the control. So does the variable OFFSETLAB_ONLY.
func Only(trial string) Option { return func(c *config) { c.Only = trial } }

// Seed varies the standard suite: the records' keys, and where in a batch faults strike.
func Seed(n int64) Option { return func(c *config) { c.Seed = n } }

// Parallel sets how many trials run at once. The default is one if they may share a
// database: with SetUp, SinkProxy, or a ReadBack that lists another trial's rows.
func Parallel(trials int) Option { return func(c *config) { c.Parallel = trials } }

// Startup bounds the wait for a new instance to join or fetch. The default is 30s.
func Startup(limit time.Duration) Option { return func(c *config) { c.Startup = limit } }

// Drain bounds the wait for a sign of progress, and sizes outages and
// backlogs. The default is 10s, or a minute in virtual time.
func Drain(limit time.Duration) Option { return func(c *config) { c.Drain = limit } }

// Grace bounds the wait for the consumer to return after its context ends. The default is 10s.
func Grace(limit time.Duration) Option { return func(c *config) { c.Grace = limit } }

// SaveIn keeps the files of a failure in dir, instead of a new temporary directory.
func SaveIn(dir string) Option { return func(c *config) { c.saveIn = dir } }
