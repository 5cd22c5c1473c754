package harness

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/report/html"
)

// HistoryVersion is that of the SavedHistory format. Fields may be added within a version.
const HistoryVersion = 1

// A SavedHistory is the JSON file that keeps one trial.
type SavedHistory struct {
	Version  int               `json:"version"`
	Consumer string            `json:"consumer"`
	Promise  explore.Guarantee `json:"promise"`
	Trial    string            `json:"trial"`
	// Scenario is a scenario file.
	Scenario string           `json:"scenario"`
	History  *history.History `json:"history"`
}

// Files are the paths of a saved counterexample.
type Files struct{ Scenario, History, Timeline string }

// Save writes a counterexample into a directory, and sets its File. Without a
// directory, it makes a temporary one for the Result.
func (r *Result) Save(c *explore.Counterexample, dir string) (_ Files, err error) {
	if dir == "" && r.savedIn == "" {
		if r.savedIn, err = os.MkdirTemp("", "offsetlab-"); err != nil {
			return Files{}, err
		}
	}
	dir = cmp.Or(dir, r.savedIn)
	k, base := r.CaseOf(c), filepath.Join(dir, c.Harm+"-"+c.Mechanism)
	files := Files{base + ".yaml", base + ".json", base + ".html"}
	saved, err := json.MarshalIndent(SavedHistory{HistoryVersion, r.Consumer, r.Promise, k.Name, c.Scenario, c.History}, "", " ")
	var page bytes.Buffer
	run := sim.Result{Consumer: r.Consumer, Outcome: c.Outcome, Faults: c.History.Faults, Digest: c.History.Digest(), History: c.History}
	err = errors.Join(err, html.Run(&page, &sim.Report{Scenario: k.Name, About: k.Faults, Results: []sim.Result{run}}), os.MkdirAll(dir, 0o755))
	if err != nil {
		return Files{}, err
	}
	c.File = files.Scenario
	return files, errors.Join(
		os.WriteFile(files.Scenario, []byte(c.Scenario), 0o644),
		os.WriteFile(files.History, saved, 0o644),
		os.WriteFile(files.Timeline, page.Bytes(), 0o644),
	)
}
