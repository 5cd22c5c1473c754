package lessons_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// omitted is the line that stands for one or more lines of output.
const omitted = "..."

// excerpt returns what a lesson should show of output: for each passage that
// it shows now, as many lines of output, from where they resemble it most. So
// a lesson is up to date when its lines are their own excerpt.
func excerpt(shown, output []string) (result []string) {
	if len(shown) == 0 {
		return output
	}
	for len(shown) > 0 {
		size := slices.Index(shown, omitted)
		if size < 0 {
			size = len(shown)
		}
		passage := shown[:min(size, len(output))]
		shown = shown[min(size+1, len(shown)):]
		start := closest(passage, output)
		if start > 0 {
			result = append(result, omitted)
		}
		result = append(result, output[start:start+len(passage)]...)
		output = output[start+len(passage):]
	}
	if len(output) > 0 {
		result = append(result, omitted)
	}
	return result
}

// closest returns the first place in output that is most like passage.
func closest(passage, output []string) (start int) {
	var best float64
	for at := 0; at+len(passage) <= len(output); at++ {
		var score float64
		for i, line := range passage {
			score += likeness(line, output[at+i])
		}
		if score > best {
			start, best = at, score
		}
	}
	return start
}

// likeness is 1 for equal lines, and otherwise less, by the words that they share.
func likeness(a, b string) float64 {
	if a == b {
		return 1
	}
	ours, theirs := strings.Fields(a), strings.Fields(b)
	shared := 0
	for _, word := range ours {
		if slices.Contains(theirs, word) {
			shared++
		}
	}
	return float64(shared) / float64(max(len(ours), len(theirs))+1)
}

func TestExcerpt(t *testing.T) {
	output := []string{"title", "a lost 6", "b lost 0", "", "cost 12"}
	for _, c := range []struct{ name, shown, want string }{
		{"nothing yet", "", "title|a lost 6|b lost 0||cost 12"},
		{"all left out", "...", "..."},
		{"up to date", "...|b lost 0|...|cost 12", "...|b lost 0|...|cost 12"},
		{"a changed number", "...|b lost 9|...", "...|b lost 0|..."},
		{"an unmarked omission", "a lost 6", "...|a lost 6|..."},
		{"a mark that hides nothing", "...|title|...|a lost 6|...", "title|a lost 6|..."},
		{"the wrong order", "...|cost 12|...|title", "...|cost 12"},
	} {
		shown := lines(strings.ReplaceAll(c.shown, "|", "\n"))
		if diff := cmp.Diff(strings.Split(c.want, "|"), excerpt(shown, output)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}
