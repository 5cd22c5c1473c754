// Package sim plays scenarios to consumers and judges what they did.
//
// There is one way through: a scenario (package spec) is run in a world, the
// run writes a history, the checker judges the history, and reports show the
// results. Run does this once for each consumer. Explore does it again with a
// fault at every step.
//
// Consumers are values. Package scenarios has the built-in ones.
package sim

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/world"
)

// Options adjust Run and Explore. The zero value follows the scenario.
type Options struct {
	// Consumers names those to run, from the scenario's list or from those on offer.
	Consumers []string
	// Job is a real job's configuration, from config.ReadConf. It overrides
	// the scenario, and brings back Spark's defaults for what it leaves out.
	Job *config.Layer
	// Set overrides every other source of settings.
	Set spec.Config
	// Store keeps offsets and output in a real server instead of memory.
	Store store.Server
	// World is the virtual one when nil.
	World world.Runner
	// AtOnce has Run start all consumers together, for a World in which they
	// mostly wait. Otherwise there is one at a time for each core.
	AtOnce bool
}

// A Report holds each consumer's result in one scenario.
type Report struct {
	Scenario string `json:"scenario"`
	About    string `json:"about,omitempty"`
	Seed     int64  `json:"seed"`
	// World tells where the runs took place, unless that was the virtual world.
	World   string   `json:"world,omitempty"`
	Results []Result `json:"results"`
	// NotRun names each consumer that was left out because the settings do not suit it, and says why.
	NotRun []string `json:"not_run,omitempty"`
}

// A Result is what one consumer did in one run.
type Result struct {
	Consumer string `json:"consumer"`
	check.Outcome
	Faults []history.FaultStatus `json:"faults,omitempty"`
	// Unmet shows how the result differs from the scenario's expectation, if it does.
	Unmet    string           `json:"unmet,omitempty"`
	Settings []config.Setting `json:"settings,omitempty"`
	// SettingNotes tell of settings that were accepted and have no effect.
	SettingNotes []string         `json:"setting_notes,omitempty"`
	Digest       string           `json:"digest"`
	History      *history.History `json:"-"`
}

// OK reports whether the run was conclusive and met its expectation.
func (r *Result) OK() bool { return r.Unmet == "" && r.Verdict != check.Inconclusive }

// OK reports whether every result is OK.
func (r *Report) OK() bool {
	for i := range r.Results {
		if !r.Results[i].OK() {
			return false
		}
	}
	return true
}

// Run plays the scenario to each of its consumers, which it finds by name
// among those on offer. An error is bad input or a failure of the harness,
// never a judgement of a consumer.
func Run(ctx context.Context, s *spec.Scenario, offered []world.Consumer, options Options) (*Report, error) {
	subjects, notRun, err := prepare(s, offered, options)
	if err != nil {
		return nil, err
	}
	report := &Report{Scenario: s.Name, About: s.About, Seed: s.Seed, NotRun: notRun, Results: make([]Result, len(subjects))}
	group, ctx := errgroup.WithContext(ctx)
	if !options.AtOnce {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for i, subject := range subjects {
		run := func() error {
			h, err := subject.record(ctx, s, false)
			if err != nil {
				return fmt.Errorf("running %s: %w", subject.name, err)
			}
			h.Doubts = append(h.Doubts, subject.settings.Unmodelled()...)
			report.Results[i] = Judge(subject.name, s, h)
			report.Results[i].Settings, report.Results[i].SettingNotes = subject.settings.Effective(), subject.settings.Notes()
			return nil
		}
		if len(subjects) == 1 { // a goroutine would cost a short run much of its time
			if err := run(); err != nil {
				return nil, err
			}
		} else {
			group.Go(run)
		}
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return report, nil
}

// Judge turns a consumer's history in a scenario into a Result.
func Judge(consumer string, s *spec.Scenario, h *history.History) Result {
	r := Result{Consumer: consumer, Outcome: check.Judge(h), Faults: h.Faults, Digest: h.Digest(), History: h}
	if expected, ok := s.Expect[consumer]; ok {
		r.Unmet = unmet(expected, &r.Outcome)
	}
	return r
}
