package spec_test

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func TestReferenceIsTrue(t *testing.T) {
	data, err := os.ReadFile("../../docs/scenarios.md")
	if err != nil {
		t.Fatal(err)
	}
	page := string(data)
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(page)[1]
	equal(t, 2, len(parse(t, example).Consumers))

	_, mistake := spec.Parse("late.yaml", []byte(base+"faults:\n  - {do: kill, after: ouptut}"))
	wanted := []string{mistake.Error()}
	for _, action := range spec.Actions() {
		fields, required, _ := action.Syntax()
		for i, field := range fields {
			fields[i] = "`" + field + "`"
			if field == required {
				fields[i] = "**" + fields[i] + "**"
			}
		}
		wanted = append(wanted, "| `"+string(action)+"` | "+strings.Join(fields, ", ")+" |")
	}
	for _, step := range spec.Steps() {
		wanted = append(wanted, "| `"+string(step)+"` |")
	}
	for _, name := range slices.Concat(spec.CountNames(), spec.VerdictNames(), spec.FindingNames()) {
		wanted = append(wanted, "`"+name+"`")
	}
	for _, want := range wanted {
		if !strings.Contains(page, want) {
			t.Errorf("docs/scenarios.md lacks %s", want)
		}
	}
}

func TestCountsAreTheCheckers(t *testing.T) {
	var names []string
	for field := range reflect.TypeFor[check.Counts]().Fields() {
		names = append(names, field.Tag.Get("json"))
	}
	equal(t, names, spec.CountNames())
}
