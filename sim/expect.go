package sim

import (
	"slices"
	"strconv"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// unmet returns a diff of the claims that an outcome breaks, or "".
func unmet(expected spec.Expectation, o *check.Outcome) string {
	want, got := map[string]string{}, map[string]string{}
	for name, bound := range expected.Counts {
		if n := o.Count(name); !bound.Holds(n) {
			want[name], got[name] = bound.String(), strconv.FormatInt(n, 10)
		}
	}
	if expected.Verdict != "" && expected.Verdict != string(o.Verdict) {
		want["verdict"], got["verdict"] = expected.Verdict, string(o.Verdict)
	}
	if expected.Findings != nil {
		kinds := slices.Compact(slices.Sorted(slices.Values(expected.Findings)))
		if found := check.Kinds(o.Findings); !slices.Equal(kinds, found) {
			want["findings"], got["findings"] = strings.Join(kinds, ", "), strings.Join(found, ", ")
		}
	}
	if len(want) == 0 {
		return ""
	}
	// go-cmp varies its spaces on purpose; results must not vary.
	return strings.ReplaceAll(cmp.Diff(want, got), "\u00a0", " ")
}
