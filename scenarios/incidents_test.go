package scenarios_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// incidentRows returns the cells, without code marks, of the table under a heading of docs/incidents.md.
func incidentRows(t *testing.T, heading string) (rows [][]string) {
	t.Helper()
	page, err := os.ReadFile("../docs/incidents.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for line := range strings.SplitSeq(strings.ReplaceAll(section, "`", ""), "\n") {
		if strings.HasPrefix(line, "| ") {
			rows = append(rows, strings.Split(strings.Trim(line, "| "), " | "))
		}
	}
	if len(rows) < 2 {
		t.Fatalf("no table under %q", heading)
	}
	return rows[1:]
}

// summary is a result as the table shows it, such as "receiver: lost 10 (commit-before-output)".
func summary(r sim.Result) string {
	var harms []string
	for _, cause := range r.Causes {
		harms = append(harms, fmt.Sprintf("%s %d (%s)", cause.Harm, cause.Records, cause.Mechanism))
	}
	if harms == nil {
		harms = []string{string(r.Verdict)}
	}
	return r.Consumer + ": " + strings.Join(harms, ", ")
}

func TestIncidentTableIsWhatTheScenariosGive(t *testing.T) {
	var want, got []string
	for _, entry := range scenarios.Set("incidents") {
		s := loadEntry(t, entry.Name)
		var results []string
		for _, r := range runCore(t, s, sim.Options{}) {
			results = append(results, summary(r))
		}
		want = append(want, fmt.Sprintf("[report](%s) %s %s", s.Link, s.Name, strings.Join(results, "; ")))
	}
	for _, row := range incidentRows(t, "Spark Streaming") {
		got = append(got, fmt.Sprintf("%s %s %s; %s", row[1], row[2], row[3], row[4]))
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("docs/incidents.md (-runs +page):\n%s", diff)
	}
}

func TestExploreCatchesEachPlantedBug(t *testing.T) {
	// The records come after the first checkpoint, before which receiver-wal loses with no bug at all.
	s, err := spec.Parse("planted.yaml", []byte("topics: {orders: 1}\ntraffic: [{records: 3, at: 6s}, {records: 3, at: 11s}, {records: 3, at: 16s}]"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range incidentRows(t, "Planted bugs") {
		planted, original, harm, mechanism := row[1], row[2], row[3], row[4]
		t.Run(planted, func(t *testing.T) {
			options := sim.ExploreOptions{Options: sim.Options{Consumers: []string{planted, original}}}
			report, err := sim.Explore(t.Context(), s, scenarios.Offered(), options)
			if err != nil {
				t.Fatal(err)
			}
			shows := func(c explore.Counterexample) bool { return c.Harm == harm && c.Mechanism == mechanism }
			with, without := report.Results[0], report.Results[1]
			if without.Guarantee != explore.AtLeastOnce || slices.ContainsFunc(without.Counterexamples, shows) {
				t.Errorf("%s is %s, or shows %s, with no bug planted", original, without.Guarantee, mechanism)
			}
			found := slices.IndexFunc(with.Counterexamples, shows)
			if found < 0 {
				t.Fatalf("no counterexample is %s by %s", harm, mechanism)
			}
			replay, err := spec.Parse("replay.yaml", []byte(with.Counterexamples[found].Scenario))
			if err != nil {
				t.Fatal(err)
			}
			if r := runCore(t, replay, sim.Options{})[0]; !slices.ContainsFunc(r.Causes, func(c check.Cause) bool { return c.Mechanism == mechanism }) {
				t.Errorf("the counterexample replays as %s", summary(r))
			}
		})
	}
}
