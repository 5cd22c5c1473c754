package spark

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const (
	sourceDirect     = "direct"
	sourceReceiver   = "receiver"
	sourceStructured = "structured"

	commitAtomic  = "atomic"
	checkpointOff = "off"
)

// A Consumer is a built-in consumer in a scenario, as real Spark is to run it.
type Consumer struct {
	scenario *spec.Scenario
	job      job
	program  world.Program
	settings map[string]string
}

// A job is the argument of the Java program, which Settings.java describes.
type job struct {
	Source            string            `json:"source"`
	Commit            string            `json:"commit"`
	Checkpoint        string            `json:"checkpoint"`
	Outputs           []string          `json:"outputs"`
	ContinueOnFailure bool              `json:"continueOnFailure"`
	IntervalMillis    int64             `json:"intervalMillis"`
	Master            string            `json:"master"`
	Brokers           string            `json:"brokers"`
	Topics            []string          `json:"topics"`
	Spark             map[string]string `json:"spark"`
	Kafka             map[string]string `json:"kafka"`
	Options           map[string]string `json:"options"`
}

// The settings that a case may change, by where they go.
var (
	jobKeys = []string{"batch.interval", "record.cost", "checkpoint", "sink", "outputs", "on.failure", "offsets.commit", "spark.task.maxFailures"}
	// Spark gets these only when they are set, so its own defaults are on trial too.
	sparkKeys = []string{
		"spark.streaming.kafka.maxRatePerPartition", "spark.streaming.kafka.minRatePerPartition", "spark.streaming.blockInterval",
		"spark.streaming.receiver.writeAheadLog.enable", "spark.streaming.driver.writeAheadLog.allowBatching",
		"spark.streaming.kafka.allowNonConsecutiveOffsets",
	}
	optionKeys = []string{"maxOffsetsPerTrigger", "failOnDataLoss"}
	// Kafka always gets these, because its defaults have changed since the modelled version.
	kafkaKeys = []string{"auto.offset.reset", "enable.auto.commit", "auto.commit.interval.ms", "session.timeout.ms", "isolation.level"}
)

// NewConsumer translates a consumer's effective settings in a scenario. Of the
// program that they build it uses the declarations, never the code. It returns
// an ErrUnsupported if the run would not tell the scenario's story.
func NewConsumer(scenario *spec.Scenario, settings []config.Setting, program world.Program) (Consumer, error) {
	j := job{Spark: map[string]string{}, Kafka: map[string]string{}, Options: map[string]string{}}
	values := map[string]string{}
	for _, s := range settings {
		values[s.Name] = s.Value
		switch {
		case slices.Contains(kafkaKeys, s.Name):
			j.Kafka[s.Name] = s.Value
		case s.Source == config.DefaultSource, slices.Contains(jobKeys, s.Name):
		case slices.Contains(sparkKeys, s.Name):
			j.Spark[s.Name] = s.Value
		case slices.Contains(optionKeys, s.Name):
			j.Options[s.Name] = s.Value
		default:
			return Consumer{}, unsupported("the setting %s", s.Name)
		}
	}
	j.Kafka["auto.offset.reset"], j.Options["startingOffsets"] = program.Reset, program.Reset
	j.Commit, j.Checkpoint, j.ContinueOnFailure = values["offsets.commit"], values["checkpoint"], values["on.failure"] == "continue"
	j.Options["kafka.isolation.level"] = values["isolation.level"]
	j.IntervalMillis, j.Outputs = program.Interval.Milliseconds(), strings.Split(strings.ReplaceAll(values["outputs"], " ", ""), ",")

	cores := program.Executors
	switch {
	case values["receivers"] != "":
		j.Source = sourceReceiver
		cores++
	case j.Commit != "":
		j.Source = sourceDirect
	default:
		j.Source = sourceStructured
	}
	j.Master = fmt.Sprintf("local[%d,%s]", cores, values["spark.task.maxFailures"])
	c := Consumer{scenario, j, program, values}
	return c, c.check(scenario)
}

func (j job) reading(brokers string, t *topics) job {
	j.Brokers, j.Kafka = brokers, maps.Clone(j.Kafka)
	j.Kafka["group.id"] = t.group()
	for _, name := range t.scenario.TopicNames() {
		j.Topics = append(j.Topics, t.prefix+name)
	}
	return j
}

// ErrUnsupported marks a scenario that real Spark cannot be made to follow here.
var ErrUnsupported = errors.New("not supported on real Spark")

func unsupported(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrUnsupported, fmt.Sprintf(format, args...))
}

func (c Consumer) check(s *spec.Scenario) error {
	switch outputs := strings.Join(c.job.Outputs, ","); {
	case outputs != "write" && (c.job.Source != sourceDirect || outputs != "print" && outputs != "write,print-raw"):
		return unsupported("the outputs %s", outputs)
	case c.program.Reset == "":
		return unsupported("auto.offset.reset=none")
	case c.job.Source == sourceStructured && c.job.Checkpoint != "recover":
		return unsupported("a structured query that does not recover")
	case c.settings["enable.auto.commit"] == "true" && c.millis("auto.commit.interval.ms") > c.program.Interval:
		return unsupported("auto.commit.interval.ms above the batch interval, because that timer is on the wall clock")
	}
	for _, t := range s.Traffic {
		if t.Keys > 0 {
			return unsupported("keyed traffic")
		}
		if t.Transaction != "" && (t.Over > 0 || c.job.Source == sourceReceiver) {
			return unsupported("a transaction that stays open, or that a receiver reads")
		}
		if t.At == nil && c.program.Reset == history.FromLatest {
			return unsupported("records from before a `latest` consumer's first start")
		}
	}
	for _, f := range s.Faults {
		if why := c.cannotInject(s, f); why != "" {
			return unsupported("%v: %s", f, why)
		}
	}
	return nil
}

func (c Consumer) cannotInject(s *spec.Scenario, f spec.Fault) string {
	step := f.Before + f.During + f.After
	session := max(c.millis("session.timeout.ms"), c.millis("zookeeper.session.timeout.ms"))
	switch {
	case !slices.Contains([]spec.Action{spec.Kill, spec.Stop, spec.Fail, spec.DeleteRecords, spec.DropCheckpoint}, f.Do):
		return "the job has no such fault"
	case f.Target == spec.TargetExecutor:
		return "local mode has no executor process"
	case f.Do == spec.Fail && f.On != spec.OnSink && (f.On != spec.OnStore || !c.keeps(history.Store)):
		return "only the sink and a direct stream's store can fail"
	case f.Do == spec.Kill && f.Downtime() < session:
		return "`down` must outlast the dead member's session, which ends on the wall clock"
	case f.During != "" && (f.Do != spec.Kill || len(s.Topics) > 1 || s.Topics[s.TopicNames()[0]] > 1):
		return "only a kill on a single partition can come during output"
	case step != "" && !slices.Contains(c.program.Steps, step):
		return "the consumer has no such step"
	case step == spec.StepFetch, step == spec.StepJoin, f.Before == spec.StepPlan,
		step == spec.StepPlan && c.job.Source == sourceStructured, step == spec.StepCommit && c.keeps(history.Kafka):
		return "that point is inside Spark or the Kafka client"
	}
	return ""
}

func (c Consumer) keeps(place string) bool {
	return slices.ContainsFunc(c.program.Places, func(p history.Place) bool { return p.Name == place })
}

// millis reads one of Kafka's settings, which is zero if the consumer lacks it.
func (c Consumer) millis(key string) time.Duration {
	n, _ := strconv.Atoi(strings.TrimSpace(c.settings[key])) // Kafka refuses any other syntax
	return time.Duration(n) * time.Millisecond
}
