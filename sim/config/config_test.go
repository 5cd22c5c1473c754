package config_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/spec"
)

var (
	interval  = config.Duration(config.Key{Name: "batch.interval", Default: "5s"}, 0, time.Millisecond)
	timeout   = config.Duration(config.Key{Name: "session.timeout.ms"}, time.Millisecond, 0)
	reset     = config.Choice(config.Key{Name: "auto.offset.reset", Default: "latest"}, "earliest", "latest")
	auto      = config.Bool(config.Key{Name: "enable.auto.commit", Aliases: []string{"auto.commit.enable"}})
	cores     = config.Int(config.Key{Name: "spark.executor.cores"}, 1, 1000)
	gain      = config.Float(config.Key{Name: "spark.streaming.backpressure.pid.integral"})
	outputs   = config.List(config.Key{Name: "outputs"}, "write", "print")
	failLoss  = config.Bool(config.Key{Name: "failOnDataLoss"})
	receivers = config.Int(config.Key{Name: "receivers", Default: "1"}, 1, 100)
	block     = config.Duration(config.Key{Name: "spark.streaming.blockInterval"}, time.Millisecond, 0)

	mine   = []config.Key{interval.Key, timeout.Key, reset.Key, auto.Key, cores.Key, gain.Key, outputs.Key, failLoss.Key}
	others = []config.Key{receivers.Key, block.Key}
)

const secret = "hunter2"

func layer(source string, pairs ...string) config.Layer {
	l := config.Layer{Source: source, Values: spec.Config{}}
	for i := 0; i < len(pairs); i += 2 {
		l.Values[pairs[i]] = pairs[i+1]
	}
	return l
}

func resolve(t *testing.T, layers ...config.Layer) *config.Settings {
	t.Helper()
	s, err := config.Resolve(mine, others, layers...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLaterLayersWin(t *testing.T) {
	s := resolve(t,
		layer("preset", "auto.offset.reset", "earliest", "enable.auto.commit", "true"),
		layer("file", "auto.commit.enable", "false", "kafka.session.timeout.ms", "6000"))
	equal(t, []config.Setting{
		{Name: "auto.offset.reset", Value: "earliest", Source: "preset"},
		{Name: "batch.interval", Value: "5s", Source: "default"},
		{Name: "enable.auto.commit", Value: "false", Source: "file"},
		{Name: "session.timeout.ms", Value: "6000", Source: "file"},
	}, s.Effective())
	equal(t, []bool{false, true, false}, []bool{auto.Get(s), auto.IsSet(s), cores.IsSet(s)})
	equal(t, []string{"file", ""}, []string{s.Source(auto.Name), s.Source(cores.Name)})
}

func TestValues(t *testing.T) {
	s := resolve(t, layer("file",
		"batch.interval", " 2 min ", "session.timeout.ms", "6000", "auto.offset.reset", "EARLIEST",
		"enable.auto.commit", "True", "spark.executor.cores", "1_000", gain.Name, "0.25",
		"outputs", "[Print, write]", "failondataloss", "true"))
	equal(t,
		[]any{2 * time.Minute, 6 * time.Second, "earliest", true, 1000, 0.25, []string{"print", "write"}, true},
		[]any{interval.Get(s), timeout.Get(s), reset.Get(s), auto.Get(s), cores.Get(s), gain.Get(s), outputs.Get(s), failLoss.Get(s)})

	never := timeout.Get(resolve(t, layer("file", "session.timeout.ms", "9223372036854775807")))
	if never <= spec.MaxTime || never+never < 0 {
		t.Errorf("Long.MaxValue ms reads as %v", never)
	}
}

func TestMistakes(t *testing.T) {
	for _, c := range []struct{ key, value, want string }{
		{"batch.interval", "5", `batch.interval cannot be "5"; write a number and a unit`},
		{"batch.interval", "0", "at least 0.001s"},
		{"session.timeout.ms", "-1", "at least 0s"},
		{"auto.offset.reset", "earlest", `did you mean "earliest"?`},
		{"enable.auto.commit", "yes", "use one of true, false"},
		{"spark.executor.cores", "0", "from 1 to 1000"},
		{gain.Name, "NaN", "not negative"},
		{"outputs", "", "use one of write, print"},
		{"receivers", "many", "from 1 to 100"},
		{"batch.intreval", "5s", `did you mean "batch.interval"?`},
		{"auto_offset_reset", "latest", `did you mean "auto.offset.reset"?`},
		{"blockInterval", "1s", `did you mean "spark.streaming.blockInterval"?`},
		{"spark.executor.core", "2", `did you mean "spark.executor.cores"?`},
		{"spark.dynamicAllocation.enable", "true", `did you mean "spark.dynamicAllocation.enabled"?`},
		{"bootstrap.server", secret, `did you mean "bootstrap.servers"?`},
		{"db.password", secret, `unknown setting "db.password"; use the name`},
		{"ssl.key.password=" + secret, "", `"ssl.key.password" runs into its value`},
	} {
		_, err := config.Resolve(mine, others, layer("file", c.key, c.value))
		if got := fmt.Sprint(err); !strings.HasPrefix(got, "file: ") || !strings.Contains(got, c.want) || strings.Contains(got, secret) {
			t.Errorf("%s=%s: got %q, want %q in it", c.key, c.value, got, c.want)
		}
	}
}

func TestOneSettingUnderTwoNames(t *testing.T) {
	resolve(t, layer("file", "enable.auto.commit", "true", "auto.commit.enable", "TRUE"))
	_, err := config.Resolve(mine, nil, layer("file", "enable.auto.commit", "true", "auto.commit.enable", "false"))
	equal(t, "file: auto.commit.enable and enable.auto.commit are one setting with two values; remove one", fmt.Sprint(err))
}

func TestUndeclaredSettings(t *testing.T) {
	s := resolve(t,
		layer("preset", "receivers", "2", block.Name, "1s", "spark.streaming.concurrentJobs", "4"),
		layer("file", block.Name, "2s", "kafka.sasl.jaas.config", secret, "spark.executor.memory", "4g",
			"spark.streaming.concurrentJobs", "1", "spark.dynamicAllocation.enabled", "False", "max.poll.interval.ms", "600000",
			"spark.speculation", "true", "kafka.group.instance.id", secret))
	equal(t, []string{
		"kafka.sasl.jaas.config has no effect on this consumer",
		"spark.executor.memory has no effect on this consumer",
		"spark.streaming.blockInterval has no effect on this consumer",
	}, s.Notes())
	equal(t, []string{
		"group.instance.id is set but not modelled: a static member keeps its partitions through a restart",
		"spark.speculation is set but not modelled: two copies of a task can both write",
	}, s.Unmodelled())
	equal(t, resolve(t).Effective(), s.Effective())
}

func TestDeclaredKeyBeatsCatalogue(t *testing.T) {
	speculation := config.Bool(config.Key{Name: "spark.speculation"})
	s, err := config.Resolve([]config.Key{speculation.Key}, nil, layer("file", "spark.speculation", "true"))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, true, speculation.Get(s))
	equal(t, nil, s.Unmodelled())
}

func TestErrorfBlamesTheLayerThatWon(t *testing.T) {
	file := layer("file", "auto.commit.enable", "true")
	file.Blame = func(key string, err error) error { return fmt.Errorf("at %s: %w", key, err) }
	s := resolve(t, layer("preset", "enable.auto.commit", "false"), file)
	equal(t, "at auto.commit.enable: needs 1 group", s.Errorf(auto.Name, "needs %d group", 1).Error())
	equal(t, "unset", s.Errorf(cores.Name, "unset").Error())
}

func TestParseSet(t *testing.T) {
	l, err := config.ParseSet([]string{"a=1", " b = x=y ", "a=2", "c="})
	if err != nil {
		t.Fatal(err)
	}
	equal(t, spec.Config{"a": "2", "b": "x=y", "c": ""}, l.Values)
	for _, bad := range []string{secret, "=" + secret, "password " + secret + "=="} {
		if _, err := config.ParseSet([]string{bad}); err == nil || strings.Contains(err.Error(), secret) {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}
