package exercises_test

import (
	"os"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/lessons"
	"github.com/offsetlab/offsetlab/lessons/exercises"
)

func TestExercisesFollowTheLessons(t *testing.T) {
	manual, err := os.ReadFile("../../docs/learn.md")
	if err != nil {
		t.Fatal(err)
	}
	lesson := 1
	for _, e := range exercises.All() {
		if e.Lesson < lesson || e.Lesson > len(lessons.All()) {
			t.Fatalf("%s follows lesson %d, after an exercise of lesson %d", e.Name, e.Lesson, lesson)
		}
		lesson = e.Lesson
		if row := "| `" + e.Name + "` | " + e.Title + " |"; !strings.Contains(string(manual), row) {
			t.Errorf("the manual has no row %s", row)
		}
		if len(e.Hints) < 2 {
			t.Errorf("%s has no hint short of the answer", e.Name)
		}
	}
}

func TestFind(t *testing.T) {
	for _, name := range []string{"6", "06", "latest", "06-latest"} {
		if e, err := exercises.Find(name); err != nil || e.Name != "06-latest" {
			t.Errorf("Find(%q) = %q, %v", name, e.Name, err)
		}
	}
	for _, name := range []string{"", "0", "99", "-6", "05-latest", ".."} {
		if e, err := exercises.Find(name); err == nil {
			t.Errorf("Find(%q) = %q", name, e.Name)
		}
	}
}
