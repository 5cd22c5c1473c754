package bench

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/textfile"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
)

// The saved format. A field or figure may be added within a version; none is
// ever removed or given another meaning.
const (
	Format  = "offsetlab-bench"
	Version = 1
)

// Caveat goes with every figure.
const Caveat = "These figures time a Go model of Spark's approaches, not Spark. All are measured; none is simulated."

// A Result is what a plan measured. Its JSON is the saved format.
type Result struct {
	Format      string      `json:"format"`
	Version     int         `json:"version"`
	Caveat      string      `json:"caveat"`
	Started     time.Time   `json:"started"`
	Plan        Plan        `json:"plan"`
	Environment Environment `json:"environment"`
	Rows        []*Row      `json:"rows"`
	// Comparison is with an earlier result, if one was repeated.
	Comparison *Comparison `json:"comparison,omitempty"`
}

// A Point is one combination of the swept values. Those that make no
// difference to a subject are 0.
type Point struct {
	Partitions int           `json:"partitions"`
	Receivers  int           `json:"receivers,omitempty"`
	Size       int           `json:"record_size"`
	Interval   time.Duration `json:"batch_interval_ns,omitempty"`
}

// A Case is one subject under one workload, at one point.
type Case struct {
	Workload Workload `json:"workload"`
	// Subject is a consumer or a baseline.
	Subject string `json:"subject"`
	Point
}

// A Row holds the repeats of a case.
type Row struct {
	Case
	// Figures are keyed by unit, such as "records/s".
	Figures map[string]Figure `json:"figures"`
	// Verdicts has the checker's for each repeat. A baseline has none, and no settings.
	Verdicts []check.Verdict  `json:"verdicts,omitempty"`
	Settings []config.Setting `json:"settings,omitempty"`
}

// A Figure is one quantity over the repeats.
type Figure struct {
	Median  float64   `json:"median"`
	Min     float64   `json:"min"`
	Max     float64   `json:"max"`
	Samples []float64 `json:"samples"`
}

// A sample is the figures of one run, by unit.
type sample map[string]float64

func (r *Row) add(s sample) {
	for unit, value := range s {
		samples := append(slices.Clip(r.Figures[unit].Samples), value)
		sorted, n := slices.Sorted(slices.Values(samples)), len(samples)
		r.Figures[unit] = Figure{(sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[0], sorted[n-1], samples}
	}
}

// Find returns the row of a case, or nil.
func (r *Result) Find(c Case) *Row {
	if i := slices.IndexFunc(r.Rows, func(row *Row) bool { return row.Case == c }); i >= 0 {
		return r.Rows[i]
	}
	return nil
}

const maxResultMiB = 256

// Load reads a saved result.
func Load(path string) (*Result, error) {
	text, err := textfile.Load(path, maxResultMiB)
	if _, named := errors.AsType[*os.PathError](err); named {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// A later version may have changed any other field's type.
	var head struct {
		Format  string
		Version int
	}
	if err := json.Unmarshal([]byte(text), &head); err != nil {
		return nil, fmt.Errorf("%s is not the JSON of `offsetlab bench`: %w", path, err)
	} else if head.Format != Format || head.Version < 1 {
		return nil, fmt.Errorf("%s is not the JSON of `offsetlab bench`", path)
	} else if head.Version > Version {
		return nil, fmt.Errorf("%s has version %d of the format, and this offsetlab reads up to %d; upgrade it", path, head.Version, Version)
	}
	var r Result
	if err = json.Unmarshal([]byte(text), &r); err == nil {
		err = r.Plan.Validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Rows = slices.DeleteFunc(r.Rows, func(row *Row) bool { return row == nil })
	return &r, nil
}
