package lessons_test

import (
	"io/fs"
	"slices"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab"
	"github.com/offsetlab/offsetlab/lessons"
	"github.com/offsetlab/offsetlab/lessons/exercises"
)

func TestEveryLessonHasItsPartsAndLeadsToTheNext(t *testing.T) {
	all := lessons.All()
	if len(all) == 0 {
		t.Fatal("no lessons are embedded")
	}
	for i, lesson := range all {
		rest := lesson.Markdown
		for _, heading := range []string{"# " + lesson.Title, "## Predict", "## Run", "## Read the timeline", "## Change one thing", "## Explain", "## Your task"} {
			var found bool
			if _, rest, found = strings.Cut(rest, heading+"\n"); !found {
				t.Errorf("%s: %q is missing or out of order", lesson.Slug, heading)
				break
			}
		}
		for _, language := range []string{"console", "scala", "go"} {
			if len(blocks(lesson.Markdown, language)) == 0 {
				t.Errorf("%s has no %s block", lesson.Slug, language)
			}
		}
		if i+1 < len(all) && !slices.Contains(links(lesson.Markdown), all[i+1].Slug+".md") {
			t.Errorf("%s does not link to %s", lesson.Slug, all[i+1].Slug)
		}
	}
}

// A lesson is also read from the binary, so it may link only to what that holds.
func TestLessonsLinkToLessonsAndEmbeddedSource(t *testing.T) {
	all := lessons.All()
	for _, lesson := range all {
		for _, target := range links(lesson.Markdown) {
			if path, isSource := strings.CutPrefix(target, "../"); isSource {
				if _, err := offsetlab.Source.ReadFile(path); err != nil {
					t.Errorf("%s: %v", lesson.Slug, err)
				}
			} else if !slices.ContainsFunc(all, func(l lessons.Lesson) bool { return l.Slug+".md" == target }) {
				t.Errorf("%s: %s is not a lesson", lesson.Slug, target)
			}
		}
	}
}

func TestEveryExerciseIsNamedInItsLesson(t *testing.T) {
	all := lessons.All()
	for _, exercise := range exercises.All() {
		if lesson := all[exercise.Lesson-1]; !strings.Contains(lesson.Markdown, "`"+exercise.Name+"`") {
			t.Errorf("%s does not mention %s", lesson.Slug, exercise.Name)
		}
	}
}

// A Go block quotes the file that was last linked to, with "// ..." for what it leaves out.
func TestQuotedGoIsInTheLinkedFile(t *testing.T) {
	// Without its slashes, an example in a comment can be quoted as code.
	squeeze := func(code string) string { return strings.Join(strings.Fields(strings.ReplaceAll(code, "//", "")), " ") }
	for _, lesson := range lessons.All() {
		for _, quote := range blocks(lesson.Markdown, "go") {
			earlier := links(lesson.Markdown[:quote.from])
			if len(earlier) == 0 {
				t.Errorf("%s: no link says where this is from:\n%s", lesson.Slug, quote.text)
				continue
			}
			path := strings.TrimPrefix(earlier[len(earlier)-1], "../")
			source, err := fs.ReadFile(offsetlab.Source, path)
			if err != nil {
				t.Errorf("%s: %v", lesson.Slug, err)
				continue
			}
			rest := squeeze(string(source))
			for part := range strings.SplitSeq(quote.text, "// ...\n") {
				var found bool
				if _, rest, found = strings.Cut(rest, squeeze(part)); !found {
					t.Errorf("%s: %s no longer has\n%s", lesson.Slug, path, part)
					break
				}
			}
		}
	}
}
