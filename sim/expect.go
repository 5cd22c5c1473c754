package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// unmet returns a line for each claim that an outcome breaks, or "".
func unmet(expected spec.Expectation, o *check.Outcome) string {
	var lines []string
	differ := func(name string, want, got any) {
		lines = append(lines, fmt.Sprintf("%s: expected %v, got %v", name, want, got))
	}
	for _, name := range slices.Sorted(maps.Keys(expected.Counts)) {
		if bound, n := expected.Counts[name], o.Count(name); !bound.Holds(n) {
			differ(name, bound.String(), n)
		}
	}
	if expected.Verdict != "" && expected.Verdict != string(o.Verdict) {
		differ("verdict", expected.Verdict, o.Verdict)
	}
	if expected.Findings != nil {
		kinds := slices.Compact(slices.Sorted(slices.Values(expected.Findings)))
		if found := check.Kinds(o.Findings); !slices.Equal(kinds, found) {
			differ("findings", cmp.Or(strings.Join(kinds, " and "), "none"), cmp.Or(strings.Join(found, " and "), "none"))
		}
	}
	return strings.Join(lines, "\n")
}
