package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/offsetlab/offsetlab/internal/learn"
	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/lessons/exercises"
	"github.com/offsetlab/offsetlab/sim/report"
)

var (
	strong  = lipgloss.NewStyle().Bold(true)
	passing = strong.Foreground(lipgloss.Green)
	failing = strong.Foreground(lipgloss.Red)
)

// say prints a line, in colour only on a terminal.
func (s *student) say(format string, args ...any) {
	_, _ = lipgloss.Fprintf(s.out(), format+"\n", args...)
}

// nearby shortens a path that is under the working directory.
func nearby(path string) string {
	here, _ := os.Getwd()
	if relative, err := filepath.Rel(here, path); err == nil && filepath.IsLocal(relative) {
		return relative
	}
	return path
}

func headline(v verdict.Verdict) string {
	if v.Status == verdict.Passed {
		return passing.Render("PASS") + " " + v.Summary
	}
	return failing.Render("FAIL") + " " + v.Summary
}

func (s *student) showVerdict(e exercises.Exercise, v verdict.Verdict) {
	s.say("%s: %s (lesson %d)\n%s\n", strong.Render(e.Name), e.Title, e.Lesson, nearby(s.workspace.File(e)))
	s.say("%s", headline(v))
	if v.Detail != "" {
		s.say("\n%s", v.Detail)
	}
	if v.Timeline != "" {
		s.say("\ntimeline: %s", nearby(v.Timeline))
	}
	if v.Printed != "" {
		s.say("printed:  %s", nearby(v.Printed))
	}
}

// showProgress draws a bar with a place for each exercise, and gives advice unless all are passed.
func (s *student) showProgress(advice string) error {
	progress, err := s.workspace.Progress()
	if err != nil {
		return err
	}
	var bar strings.Builder
	for _, e := range exercises.All() {
		if progress.Of(e).Passed {
			bar.WriteString(passing.Render("#"))
		} else {
			bar.WriteString(".")
		}
	}
	if _, remains := progress.Next(); !remains {
		advice = "That is all of them. Now try your own consumer: see `offsetlab check --help`."
	}
	s.say("\n[%s] %d of %d passed. %s", &bar, progress.Passed(), len(exercises.All()), advice)
	return nil
}

func (s *student) list() error {
	progress, err := s.workspace.Progress()
	if err != nil {
		return err
	}
	type row struct {
		Name   string `json:"name"`
		Title  string `json:"title"`
		Lesson int    `json:"lesson"`
		File   string `json:"file"`
		learn.Standing
	}
	var rows []row
	for _, e := range exercises.All() {
		rows = append(rows, row{e.Name, e.Title, e.Lesson, s.workspace.File(e), progress.Of(e)})
	}
	if s.json {
		return report.JSON(s.out(), rows)
	}
	const columns = "%-22s %-7s %6v %5v  %s"
	s.say("%s", strong.Render(fmt.Sprintf(columns, "exercise", "state", "lesson", "hints", "bug")))
	next, _ := progress.Next()
	for _, r := range rows {
		state := ""
		if r.Passed {
			state = "passed"
		} else if r.Name == next.Name {
			state = "next"
		}
		s.say(columns, r.Name, state, r.Lesson, r.Hints, r.Title)
	}
	return s.showProgress("Next: " + nearby(s.workspace.File(next)))
}
