package html

import (
	"cmp"
	"io"
	"slices"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/report/internal/timeline"
)

// The timelines of a page share stepsPerPage, each within its own bounds.
const (
	stepsPerPage = 6_000
	fewestSteps  = 150
	mostSteps    = 1_500
	maxListed    = 30 // of one result's faults, findings or notes
)

// The types of this file are mirrored in assets/types.d.ts.
type pageData struct {
	Run         *RunView         `json:"run,omitempty"`
	Compare     []*RunView       `json:"compare,omitempty"`
	Exploration *explorationView `json:"exploration,omitempty"`
}

// A RunView is a report as the module assets/run.js takes it, in JSON. The
// form is private to the two.
type RunView struct {
	Scenario string       `json:"scenario"`
	About    string       `json:"about,omitempty"`
	World    string       `json:"world,omitempty"`
	Results  []resultView `json:"results"`
	NotRun   []string     `json:"not_run,omitempty"`
}

type resultView struct {
	Consumer string                `json:"consumer"`
	Verdict  check.Verdict         `json:"verdict"`
	Counts   check.Counts          `json:"counts"`
	Faults   []history.FaultStatus `json:"faults,omitempty"`
	Findings []check.Finding       `json:"findings,omitempty"`
	Notes    []string              `json:"notes,omitempty"`
	Unmet    string                `json:"unmet,omitempty"`
	// Settings hold only keys that the consumer declares, and so no secret.
	Settings []config.Setting `json:"settings,omitempty"`
	timeline.Timeline
}

type explorationView struct {
	Scenario string         `json:"scenario"`
	About    string         `json:"about,omitempty"`
	Results  []exploredView `json:"results"`
	NotRun   []string       `json:"not_run,omitempty"`
}

type exploredView struct {
	*explore.Result
	Evidence string `json:"evidence"`
	// Runs has the timeline of each counterexample, then of each condition, or null.
	Runs []*RunView `json:"runs,omitempty"`
}

// Run writes one scenario's consumers side by side on one time axis.
func Run(w io.Writer, r *sim.Report) error {
	return drawn(w, cmp.Or(r.Scenario, "run"), pageData{Run: View(r)})
}

// View reduces a report to the data that Run would draw.
func View(r *sim.Report) *RunView { return viewOf(r, len(r.Results)) }

// Compare writes scenarios by consumers as a matrix, each cell of which opens its run.
func Compare(w io.Writer, reports []*sim.Report) error {
	timelines := 0
	for _, r := range reports {
		timelines += len(r.Results)
	}
	var data pageData
	for _, r := range reports {
		data.Compare = append(data.Compare, viewOf(r, timelines))
	}
	return drawn(w, "compare", data)
}

// Exploration writes each consumer's crash points by outcome, with a timeline
// for each counterexample.
func Exploration(w io.Writer, r *explore.Report) error {
	timelines := 0
	for i := range r.Results {
		timelines += len(r.Results[i].Counterexamples) + len(r.Results[i].Conditions)
	}
	view := &explorationView{Scenario: r.Scenario, About: r.About, Results: []exploredView{}, NotRun: r.NotRun}
	for i := range r.Results {
		result := exploredView{Result: &r.Results[i], Evidence: r.Results[i].Evidence()}
		examples := slices.Clone(result.Counterexamples)
		for _, c := range result.Conditions {
			examples = append(examples, c.Counterexample)
		}
		for _, c := range examples {
			var run *RunView
			if c.History != nil {
				run = viewOf(&sim.Report{Results: []sim.Result{{Consumer: result.Consumer, Outcome: c.Outcome, Faults: c.History.Faults, History: c.History}}}, timelines)
			}
			result.Runs = append(result.Runs, run)
		}
		view.Results = append(view.Results, result)
	}
	return drawn(w, cmp.Or(r.Scenario, "explore"), pageData{Exploration: view})
}

// viewOf reduces a report for a page that holds this many timelines.
func viewOf(r *sim.Report, timelines int) *RunView {
	steps := min(max(stepsPerPage/max(timelines, 1), fewestSteps), mostSteps)
	view := &RunView{Scenario: r.Scenario, About: r.About, World: r.World, Results: []resultView{}, NotRun: r.NotRun}
	for i := range r.Results {
		result := &r.Results[i]
		h, outcome := result.History, &result.Outcome
		if h == nil { // as in a result that was read from JSON
			h = &history.History{}
		}
		view.Results = append(view.Results, resultView{
			Consumer: result.Consumer, Verdict: result.Verdict, Counts: result.Counts, Unmet: result.Unmet, Settings: result.Settings,
			Faults: firstFew(result.Faults), Findings: firstFew(oneOfEach(result.Findings)), Notes: firstFew(slices.Concat(result.Notes, result.SettingNotes)),
			Timeline: timeline.New(h, outcome, steps),
		})
	}
	return view
}

// oneOfEach keeps the first finding of each kind and place.
func oneOfEach(findings []check.Finding) (kept []check.Finding) {
	for _, f := range findings {
		if !slices.ContainsFunc(kept, func(k check.Finding) bool { return k.Kind == f.Kind && k.Place == f.Place }) {
			kept = append(kept, f)
		}
	}
	return kept
}

func firstFew[T any](all []T) []T { return all[:min(len(all), maxListed)] }
