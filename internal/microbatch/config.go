package microbatch

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Values of the `checkpoint` setting.
const (
	CheckpointOff     = "off"
	CheckpointWrite   = "write"   // ssc.checkpoint alone
	CheckpointRecover = "recover" // with getOrCreate
)

const (
	outputWrite    = "write"
	outputPrint    = "print"
	outputPrintRaw = "print-raw"

	maxExecutors = 1000
)

var (
	batchInterval = config.Duration(config.Key{Name: "batch.interval", Default: "5s",
		About: "time between ticks"}, 0, 10*time.Millisecond)
	recordCost = config.Duration(config.Key{Name: "record.cost", Default: "1ms",
		About: "work to output one record"}, 0, 0)
	executors = config.Int(config.Key{Name: "executors", Aliases: []string{"spark.executor.instances"}, Default: "2",
		About: "number of executors"}, 1, maxExecutors)
	cores = config.Int(config.Key{Name: "spark.executor.cores",
		About: "cores per executor, of which each receiver holds one; unset, one core for tasks and one more per receiver"}, 1, maxExecutors)
	master = config.Custom(config.Key{Name: "spark.master",
		About: "`local[N]` is one process with N cores and one attempt per task; `local[N,F]` allows F"}, parseMaster)
	maxFailures = config.Int(config.Key{Name: "spark.task.maxFailures", Default: "4",
		About: "attempts per task"}, 1, 1000)
	checkpoint = config.Choice(config.Key{Name: "checkpoint", Default: CheckpointOff,
		About: "`off`, `write` (written but never read) or `recover`"}, CheckpointOff, CheckpointWrite, CheckpointRecover)
	sink = config.Choice(config.Key{Name: "sink", Default: "append",
		About: "`append`, or `upsert` by record id"}, "append", "upsert")
	outputs = config.List(config.Key{Name: "outputs", Default: outputWrite,
		About: "output operations in order: `write`, `print`, `print-raw`"}, outputWrite, outputPrint, outputPrintRaw)
	onPoison = config.Choice(config.Key{Name: "on.poison", Default: "fail",
		About: "a poison record makes its task `fail`, or is declared a `skip`"}, "fail", "skip")

	onFailure = config.Choice(config.Key{Name: "on.failure", Default: "restart",
		About: "a failed job ends the driver for a `restart`, or later batches `continue`"}, "restart", "continue")
	gracefulHook = config.Bool(config.Key{Name: "spark.streaming.stopGracefullyOnShutdown", Default: "false",
		About: "the shutdown hook that follows a failed job runs two more batches"})
	gracefulTimeout = config.Duration(config.Key{Name: "spark.streaming.gracefulStopTimeout",
		About: "longest wait in a graceful stop; unset, ten batch intervals"}, time.Millisecond, 0)
	backpressure = config.Bool(config.Key{Name: "spark.streaming.backpressure.enabled", Default: "false",
		About: "set the rate from how fast batches finish"})
	initialRate = config.Int(config.Key{Name: "spark.streaming.backpressure.initialRate",
		About: "records a second until there is an estimate"}, 0, math.MaxInt)
	proportional = config.Float(config.Key{Name: "spark.streaming.backpressure.pid.proportional", Default: "1",
		About: "weight of the current error"})
	integral = config.Float(config.Key{Name: "spark.streaming.backpressure.pid.integral", Default: "0.2",
		About: "weight of the scheduling delay"})
	derived = config.Float(config.Key{Name: "spark.streaming.backpressure.pid.derived", Default: "0",
		About: "weight of the error's trend"})
	minRate = config.Float(config.Key{Name: "spark.streaming.backpressure.pid.minRate", Default: "100",
		About: "lowest estimate, in records a second"})
)

// JobKeys are the settings of anything that runs batches on executors.
func JobKeys() []config.Key {
	return []config.Key{batchInterval.Key, recordCost.Key, executors.Key, cores.Key, master.Key,
		maxFailures.Key, checkpoint.Key, sink.Key, outputs.Key, onPoison.Key}
}

// StreamKeys are JobKeys and the settings of a DStream's batch loop.
func StreamKeys() []config.Key {
	return append(JobKeys(), onFailure.Key, gracefulHook.Key, gracefulTimeout.Key, backpressure.Key,
		initialRate.Key, proportional.Key, integral.Key, derived.Key, minRate.Key)
}

// JobConfig holds the values of JobKeys.
type JobConfig struct {
	Interval   time.Duration
	Checkpoint string

	recordCost time.Duration
	executors  int
	cores      int // 0 when unset
	local      bool
	attempts   int
	upsert     bool
	outputs    []string
	skipPoison bool
}

// ReadJobConfig reads and checks the values of JobKeys.
func ReadJobConfig(s *config.Settings) (JobConfig, error) {
	c := JobConfig{
		Interval:   batchInterval.Get(s),
		Checkpoint: checkpoint.Get(s),
		recordCost: recordCost.Get(s),
		executors:  executors.Get(s),
		cores:      cores.Get(s),
		attempts:   maxFailures.Get(s),
		upsert:     sink.Get(s) == "upsert",
		outputs:    outputs.Get(s),
		skipPoison: onPoison.Get(s) == "skip",
	}
	if m := master.Get(s); m.local {
		c.local, c.executors, c.cores, c.attempts = true, 1, m.cores, m.attempts
	}
	for i, name := range c.outputs {
		if slices.Contains(c.outputs[:i], name) {
			return c, s.Errorf(outputs.Name, "%s is listed twice; list each output once", name)
		}
	}
	return c, nil
}

// Writes reports whether an output operation writes whole batches to the sink.
func (c JobConfig) Writes() bool { return slices.Contains(c.outputs, outputWrite) }

// Program returns the traits that follow from these settings alone.
// longestTimer is the longest that the consumer holds back a record or position.
func (c JobConfig) Program(longestTimer time.Duration) world.Program {
	p := world.Program{
		Upsert:     c.upsert,
		Steps:      []spec.Step{spec.StepFetch, spec.StepPlan, spec.StepOutput},
		Parts:      []spec.Part{spec.OnFetch, spec.OnSink},
		Executors:  c.executors,
		OneProcess: c.local,
		RecordCost: c.recordCost,
		Interval:   c.Interval,
		Quiet:      longestTimer + 2*c.Interval,
	}
	if c.Checkpoint != CheckpointOff {
		p.Steps, p.Parts = append(p.Steps, spec.StepCheckpoint), append(p.Parts, spec.OnCheckpoint)
	}
	return p
}

// StreamConfig holds the values of StreamKeys.
type StreamConfig struct {
	JobConfig
	// InitialRate is in records a second, and 0 when unset.
	InitialRate int64
	// Backpressure reports whether Stream.Rate ever has an estimate.
	Backpressure bool

	continueOnFailure bool
	gracefulHook      bool
	gracefulTimeout   time.Duration
	estimator         pidEstimator
}

// ReadStreamConfig reads and checks the values of StreamKeys.
func ReadStreamConfig(s *config.Settings) (StreamConfig, error) {
	job, err := ReadJobConfig(s)
	if err != nil {
		return StreamConfig{}, err
	}
	c := StreamConfig{
		JobConfig:         job,
		InitialRate:       int64(initialRate.Get(s)),
		Backpressure:      backpressure.Get(s),
		continueOnFailure: onFailure.Get(s) == "continue",
		gracefulHook:      gracefulHook.Get(s),
		gracefulTimeout:   10 * job.Interval,
	}
	if gracefulTimeout.IsSet(s) {
		c.gracefulTimeout = gracefulTimeout.Get(s)
	}
	c.estimator, err = newPIDEstimator(job.Interval, proportional.Get(s), integral.Get(s), derived.Get(s), minRate.Get(s))
	if err != nil {
		return c, s.Errorf(minRate.Name, "%v", err)
	}
	return c, nil
}

type masterURL struct {
	local           bool
	cores, attempts int
}

var (
	localMaster   = regexp.MustCompile(`^local(?:\[(\*|[1-9]\d{0,2})(?:\s*,\s*([1-9]\d{0,2}))?\])?$`)
	clusterMaster = regexp.MustCompile(`^(yarn|(spark|mesos|k8s)://|local-cluster\[)`)
)

func parseMaster(text string) (masterURL, error) {
	match := localMaster.FindStringSubmatch(text)
	if match == nil {
		if clusterMaster.MatchString(text) {
			return masterURL{}, nil
		}
		return masterURL{}, errors.New("want local, local[N], local[N,F], yarn or a cluster's URL")
	}
	m := masterURL{local: true, cores: 1, attempts: 1}
	if match[1] != "" {
		m.cores, _ = strconv.Atoi(match[1]) // "*" leaves the cores unset
	}
	if match[2] != "" {
		m.attempts, _ = strconv.Atoi(match[2])
	}
	return m, nil
}
