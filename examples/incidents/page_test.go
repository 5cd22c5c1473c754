package incidents

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/simtest"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Columns of the table "Go consumers" in docs/incidents.md, which holds the expected results.
const (
	caseColumn = iota
	linkColumn
	clientColumn
	_
	failingColumn
	repairedColumn
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// rows returns the table's cells, without code marks, by case.
func rows(t *testing.T) map[string][]string {
	t.Helper()
	rows := map[string][]string{}
	page := strings.ReplaceAll(read(t, "../../docs/incidents.md"), "`", "")
	for _, row := range regexp.MustCompile(`(?m)^\| ((G\d+)\. .*) \|`).FindAllStringSubmatch(page, -1) {
		rows[row[2]] = strings.Split(row[1], " | ")
	}
	return rows
}

func scenarioOf(t *testing.T, id string) *spec.Scenario {
	t.Helper()
	s, err := spec.Load("testdata/" + strings.ToLower(id) + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// eachForm plays the forms that a column names, and compares their results with it.
func eachForm(t *testing.T, column int, play func(*testing.T, form, simtest.Option) (*simtest.Result, error)) {
	for id, row := range rows(t) {
		for entry := range strings.SplitSeq(row[column], "; ") {
			name, want, _ := strings.Cut(entry, ": ")
			t.Run(id+"-"+name, func(t *testing.T) {
				t.Parallel()
				result, err := play(t, forms[name], simtest.Scenario(scenarioOf(t, id)))
				if err != nil {
					t.Fatal(err)
				}
				scenario := result.Cases[min(1, len(result.Cases)-1)] // after the control
				if got := summary(scenario.History); got != want || scenario.Skipped != "" {
					t.Errorf("the page has %q, and the run gave %q\n%s\n%s", want, got, result.Report(nil), events(scenario.History))
				}
			})
		}
	}
}

// summary is a run as the table shows it, such as "lost 5 (commit-before-output), ahead".
func summary(h *history.History) string {
	outcome := check.Judge(h)
	records := map[[2]string]int64{}
	for _, cause := range outcome.Causes {
		records[[2]string{cause.Harm, cause.Mechanism}] += cause.Records
	}
	var parts []string
	for kind, n := range records {
		parts = append(parts, fmt.Sprintf("%s %d (%s)", kind[0], n, kind[1]))
	}
	if slices.Sort(parts); parts == nil {
		parts = []string{string(outcome.Verdict)}
	}
	if outcome.Skipped > 0 {
		parts = append(parts, fmt.Sprint("skipped ", outcome.Skipped))
	}
	return strings.Join(append(parts, check.Kinds(outcome.Findings)...), ", ")
}

func events(h *history.History) string {
	var text strings.Builder
	log := check.NewLog(h)
	for i, e := range h.Events {
		fmt.Fprintf(&text, "%8.3fs %s\n", e.At.Seconds(), log.Describe(i))
	}
	return text.String()
}

func TestPageHasEachFormWithItsLinkAndVersion(t *testing.T) {
	modules, listed := read(t, "../go.mod"), map[string]bool{}
	for id, row := range rows(t) {
		if diff := cmp.Diff("[report]("+scenarioOf(t, id).Link+")", row[linkColumn]); diff != "" {
			t.Errorf("%s (-scenario +page):\n%s", row[caseColumn], diff)
		}
		if !strings.Contains(modules, "/"+row[clientColumn]+"\n") {
			t.Errorf("%s: go.mod does not require %s", row[caseColumn], row[clientColumn])
		}
		for entry := range strings.SplitSeq(row[failingColumn]+"; "+row[repairedColumn], "; ") {
			name, _, _ := strings.Cut(entry, ": ")
			listed[name] = true
		}
	}
	for name := range forms {
		if !listed[name] {
			t.Errorf("the page lacks %s", name)
		}
	}
}
