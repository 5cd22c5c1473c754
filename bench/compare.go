package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// A Comparison holds a result against the earlier one that it repeats.
type Comparison struct {
	Earlier time.Time `json:"earlier"`
	// Differences are in the plan, the environment and the consumers' settings.
	Differences []Difference `json:"differences"`
	// Changes has the leading figures of the cases that both results have.
	Changes []Change `json:"changes"`
}

// A Difference is something other than a figure that is not as it was.
type Difference struct {
	What   string `json:"what"`
	Before string `json:"before"`
	Now    string `json:"now"`
}

// A Change is one figure in both results.
type Change struct {
	Case
	Unit   string `json:"unit"`
	Before Figure `json:"before"`
	Now    Figure `json:"now"`
	// Within means that the ranges from the lowest to the highest repeat overlap.
	Within bool `json:"within_spread"`
}

// CompareWith sets r.Comparison.
func (r *Result) CompareWith(earlier *Result) {
	c := &Comparison{Earlier: earlier.Started, Differences: []Difference{}, Changes: []Change{}}
	c.differ("", fields(earlier.Plan), fields(r.Plan))
	c.differ("", fields(earlier.Environment), fields(r.Environment))
	for _, row := range r.Rows {
		old := earlier.Find(row.Case)
		if old == nil {
			continue
		}
		c.differ(row.Subject+": ", settings(old), settings(row))
		for _, column := range columns[row.Workload] {
			if before, ok := old.Figures[column.unit]; ok && column.leading {
				now := row.Figures[column.unit]
				c.Changes = append(c.Changes, Change{row.Case, column.unit, before, now, now.Min <= before.Max && before.Min <= now.Max})
			}
		}
	}
	r.Comparison = c
}

func (c *Comparison) differ(prefix string, before, now map[string]string) {
	both := maps.Clone(before)
	maps.Copy(both, now)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if d := (Difference{prefix + name, before[name], now[name]}); d.Before != d.Now && !slices.Contains(c.Differences, d) {
			c.Differences = append(c.Differences, d)
		}
	}
}

// fields gives each field of a struct as text, under its saved name.
func fields(of any) map[string]string {
	data, _ := json.Marshal(of) // plans and environments hold nothing that JSON lacks
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var values map[string]any
	_ = decoder.Decode(&values)
	texts := map[string]string{}
	for name, value := range values {
		texts[name] = fmt.Sprint(value)
	}
	return texts
}

func settings(r *Row) map[string]string {
	values := map[string]string{}
	for _, s := range r.Settings {
		values[s.Name] = s.Value
	}
	return values
}
