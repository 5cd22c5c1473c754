package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/config"
)

// causesShown bounds the sentences per consumer. JSON has them all.
const causesShown = 12

// Run writes one scenario's results side by side, then each consumer's
// causes and findings. With allSettings it lists the defaults too.
func Run(w io.Writer, r *sim.Report, allSettings bool) error {
	var p page
	p.scenario(r)
	p.line("")
	p.counts(r)
	p.notRun(r.NotRun)
	for i := range r.Results {
		p.explain(&r.Results[i])
	}
	p.line("")
	p.costs(r)
	p.settings(r, allSettings)
	return p.flush(w)
}

func (p *page) scenario(r *sim.Report) {
	p.heading(r.Scenario, r.About)
	if r.World != "" {
		p.line("Run on %s.", plain(r.World))
	}
	if len(r.Results) > 0 {
		for _, f := range r.Results[0].Faults {
			p.line("Fault: %s.", plain(f.Fault))
		}
	}
}

func (p *page) notRun(reasons []string) {
	for _, why := range reasons {
		p.line("%s %s", wary.Render("not run:"), plain(why))
	}
}

func (p *page) heading(name, about string) {
	if about == "" {
		p.line("%s", bold.Render(plain(name)))
	} else {
		p.line("%s: %s", bold.Render(plain(name)), plain(about))
	}
}

func (p *page) counts(r *sim.Report) {
	names := []string{"produced", "lost", "duplicated"}
	for _, name := range []string{"stalled", "expired", "skipped", "phantom", "reordered"} {
		if slices.ContainsFunc(r.Results, func(result sim.Result) bool { return result.Count(name) > 0 }) {
			names = append(names, name)
		}
	}
	var rows [][]string
	for _, result := range r.Results {
		row := []string{plain(result.Consumer), verdictStyle(result.Verdict).Render(string(result.Verdict))}
		for _, name := range names {
			row = append(row, strconv.FormatInt(result.Count(name), 10))
		}
		offsets := "agree"
		if len(result.Findings) > 0 {
			offsets = strings.Join(check.Kinds(result.Findings), ", ")
		}
		rows = append(rows, append(row, offsets))
	}
	p.table(slices.Concat([]string{"consumer", "verdict"}, names, []string{"offsets"}), rows, 2, 1+len(names))
}

func (p *page) explain(r *sim.Result) {
	if len(r.Causes)+len(r.Findings)+len(r.Notes)+len(r.Unmet) == 0 {
		return
	}
	p.line("\n%s", bold.Render(plain(r.Consumer)))
	for _, cause := range r.Causes[:min(len(r.Causes), causesShown)] {
		p.line("  %s", plain(cause.Text))
	}
	if more := len(r.Causes) - causesShown; more > 0 {
		p.line("  ... and %d more; --json lists them all", more)
	}
	p.findings(r.Findings)
	for _, note := range r.Notes {
		p.line("  note: %s", plain(note))
	}
	p.unmet(r)
}

// findings gives the first of each kind and place, and counts the other partitions.
func (p *page) findings(findings []check.Finding) {
	for i, f := range findings {
		alike := func(other check.Finding) bool { return other.Kind == f.Kind && other.Place == f.Place }
		if slices.ContainsFunc(findings[:i], alike) {
			continue
		}
		others := ""
		if n := len(findings) - len(slices.DeleteFunc(slices.Clone(findings), alike)) - 1; n > 0 {
			others = fmt.Sprintf(" (likewise %s)", words.Count(n, "more partition"))
		}
		p.line("  %s %s%s", wary.Render(string(f.Kind)+":"), plain(f.Detail), others)
	}
}

func (p *page) unmet(r *sim.Result) {
	if r.Unmet != "" {
		p.line("  %s\n%s", bad.Render("expectation not met:"), indent(r.Unmet, "    "))
	}
}

func (p *page) costs(r *sim.Report) {
	var rows [][]string
	for _, result := range r.Results {
		c := result.Cost
		rows = append(rows, []string{plain(result.Consumer), size(c.WALBytes), size(c.CheckpointBytes),
			strconv.FormatInt(c.Requests, 10), strconv.FormatInt(c.Reread, 10), duration(c.Recovery)})
	}
	p.table([]string{"cost", "WAL", "checkpoints", "broker requests", "records read again", "time to recover"}, rows, 1, 5)
}

// settings lists effective settings with their source and the consumers that have them.
func (p *page) settings(r *sim.Report, all bool) {
	var order []config.Setting
	users := map[config.Setting][]string{}
	for _, result := range r.Results {
		for _, s := range result.Settings {
			if all || s.Source != config.DefaultSource && s.Source != sim.PresetSource {
				if users[s] == nil {
					order = append(order, s)
				}
				users[s] = append(users[s], plain(result.Consumer))
			}
		}
	}
	slices.SortStableFunc(order, func(a, b config.Setting) int { return strings.Compare(a.Name, b.Name) })
	var rows [][]string
	for _, s := range order {
		rows = append(rows, []string{s.Name, plain(s.Value), plain(s.Source), among(r, users[s])})
	}
	if len(rows) > 0 {
		p.line("")
		p.table([]string{"setting", "value", "from", "for"}, rows, -1, -1)
	}
	p.settingNotes(r)
}

// settingNotes gives each note once, with the consumers that it is about.
func (p *page) settingNotes(r *sim.Report) {
	var order []string
	about := map[string][]string{}
	for _, result := range r.Results {
		for _, note := range result.SettingNotes {
			if about[note] == nil {
				order = append(order, note)
			}
			about[note] = append(about[note], plain(result.Consumer))
		}
	}
	for _, note := range order {
		p.line("note for %s: %s", among(r, about[note]), plain(note))
	}
}

// among names some of a report's consumers in the fewest words.
func among(r *sim.Report, some []string) string {
	var others []string
	for _, result := range r.Results {
		if name := plain(result.Consumer); !slices.Contains(some, name) {
			others = append(others, name)
		}
	}
	switch {
	case len(others) == 0:
		return "all"
	case len(others) < len(some):
		return "all but " + strings.Join(others, ", ")
	}
	return strings.Join(some, ", ")
}
