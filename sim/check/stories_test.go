package check_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/check"
)

// Each file in testdata holds stories: "== title", a script for parse, "--",
// and the judgement that it must get.
func TestStories(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("no stories: %v", err)
	}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, story := range strings.Split(string(text), "== ")[1:] {
			title, rest, _ := strings.Cut(story, "\n")
			script, want, _ := strings.Cut(rest, "--\n")
			t.Run(title, func(t *testing.T) {
				h := parse(t, script)
				o := check.Judge(h)
				if diff := cmp.Diff(strings.Split(strings.TrimSpace(want), "\n"), judgement(o)); diff != "" {
					t.Errorf("%s (-want +got):\n%s", file, diff)
				}
				checkCauses(t, h, o, judgeNaively(h))
			})
		}
	}
}

func judgement(o check.Outcome) []string {
	head := string(o.Verdict)
	for _, count := range []struct {
		name string
		n    int64
	}{
		{"not-owed", o.Produced - o.Owed}, {"lost", o.Lost}, {"stalled", o.Stalled}, {"expired", o.Expired},
		{"skipped", o.Skipped}, {"duplicated", o.Duplicated}, {"phantom", o.Phantom}, {"reordered", o.Reordered},
	} {
		if count.n != 0 {
			head += fmt.Sprintf(" %s=%d", count.name, count.n)
		}
	}
	lines := []string{head}
	for _, c := range o.Causes {
		lines = append(lines, fmt.Sprintf("[%s] %s", c.Mechanism, c.Text))
	}
	for _, f := range o.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %v: %s", f.Kind, f.Partition, f.At, f.Detail))
	}
	for _, note := range o.Notes {
		lines = append(lines, "note: "+note)
	}
	return lines
}
