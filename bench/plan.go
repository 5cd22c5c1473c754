package bench

import (
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Workload is one way to load a consumer, with its own figures.
type Workload string

// The workloads.
const (
	Throughput Workload = "throughput" // read a backlog
	Memory     Workload = "memory"     // the same, with the heap collected all the time
	Latency    Workload = "latency"    // keep up with a fixed rate
	Recovery   Workload = "recovery"   // the same, and the driver is killed
)

// Workloads lists them in the order in which they run.
func Workloads() []Workload { return []Workload{Throughput, Memory, Latency, Recovery} }

// Sync modes.
const (
	Flush = "flush" // to the operating system, as Spark does
	Fsync = "fsync"
)

// A Plan says what to measure. Each list of values is swept against all the others.
type Plan struct {
	Consumers []string   `json:"consumers"`
	Workloads []Workload `json:"workloads"`

	Partitions []int           `json:"partitions"`
	Receivers  []int           `json:"receivers"`
	Sizes      []int           `json:"record_sizes"`
	Intervals  []time.Duration `json:"batch_intervals_ns"`

	// Records is the size of the backlog.
	Records int `json:"records"`
	// Rate is the input of Latency and Recovery, in records a second.
	Rate int `json:"rate"`
	// Duration is how long Latency's input lasts, at least.
	Duration time.Duration `json:"duration_ns"`

	Repeats int    `json:"repeats"`
	Seed    int64  `json:"seed"`
	Sync    string `json:"sync"`
	// Set overrides settings for every consumer.
	Set spec.Config `json:"set,omitempty"`
}

// DefaultPlan takes about half a minute.
func DefaultPlan() Plan {
	return Plan{
		Consumers:  []string{"receiver", "receiver-wal", "direct-manual"},
		Workloads:  []Workload{Throughput, Latency, Recovery},
		Partitions: []int{4}, Receivers: []int{1}, Sizes: []int{spec.DefaultRecordSize}, Intervals: []time.Duration{100 * time.Millisecond},
		Records: 1_000_000, Rate: 100_000, Duration: time.Second,
		Repeats: 3, Seed: 1, Sync: Flush,
	}
}

// ownSettings are fixed by a plan, and the flag that changes each.
var ownSettings = map[string]string{
	"batch.interval": "use --interval",
	"receivers":      "use --receivers",
	"record.cost":    "it is 0, so that the work is real; `run` simulates a cost",
}

// Validate names the first value that is out of bounds, by its flag.
func (p *Plan) Validate() error {
	const maxRepeats, maxReceivers = 1000, 1000
	for _, err := range []error{
		within("--partitions", 1, spec.MaxPartitions, p.Partitions...),
		within("--receivers", 1, maxReceivers, p.Receivers...),
		within("--size", spec.MinRecordSize, spec.MaxRecordSize, p.Sizes...),
		within("--interval", 10*time.Millisecond, time.Hour, p.Intervals...),
		within("--records", 1, spec.MaxRecords, p.Records),
		within("--rate", 1, spec.MaxRecords, p.Rate),
		within("--duration", time.Millisecond, time.Hour, p.Duration),
		within("--repeats", 1, maxRepeats, p.Repeats),
		among("--sync", []string{Flush, Fsync}, p.Sync),
		among("--workload", Workloads(), p.Workloads...),
		distinct("--consumer", p.Consumers),
	} {
		if err != nil {
			return err
		}
	}
	for name, advice := range ownSettings {
		if _, set := p.Set[name]; set {
			return fmt.Errorf("bench cannot --set %s: %s", name, advice)
		}
	}
	for _, w := range p.Workloads {
		for _, interval := range p.Intervals {
			records, size := p.traffic(w, interval).Records, slices.Max(p.Sizes)
			if records > spec.MaxRecords || int64(records)*int64(size) > spec.MaxBytes {
				return fmt.Errorf("%s would take %d records of %d bytes, and the limits are %d records and %d GB; lower --records, --rate or --size",
					w, records, size, spec.MaxRecords, spec.MaxBytes/1e9)
			}
		}
	}
	return nil
}

func distinct[T comparable](flag string, values []T) error {
	for i, v := range values {
		if slices.Contains(values[:i], v) {
			return fmt.Errorf("%s lists %v twice", flag, v)
		}
	}
	if len(values) == 0 {
		return fmt.Errorf("%s needs a value", flag)
	}
	return nil
}

func within[T int | time.Duration](flag string, least, most T, values ...T) error {
	for _, v := range values {
		if v < least || v > most {
			return fmt.Errorf("%s must be from %v to %v, not %v", flag, least, most, v)
		}
	}
	return distinct(flag, values)
}

func among[T ~string](flag string, allowed []T, values ...T) error {
	for _, v := range values {
		if !slices.Contains(allowed, v) {
			return fmt.Errorf("%s takes one of %v, not %q", flag, allowed, v)
		}
	}
	return distinct(flag, values)
}
