package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"github.com/offsetlab/offsetlab/internal/learn"
	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/lessons/exercises"
	"github.com/offsetlab/offsetlab/sim/report"
)

// A student is one call of a learn command.
type student struct {
	cmd       *cobra.Command
	workspace *learn.Workspace
	json      bool
}

func newLearn() *cobra.Command {
	s := new(student)
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Repair broken Go consumers, graded whenever you save",
		Long: `Learn gives you Kafka consumers in Go, each with one bug, and grades your repairs
by crashing them. It needs Go.

With no command it does the next thing: it writes the workspace ` + learn.DefaultDir + `
unless you are in or beside one, and watches the first exercise that you have not
passed. Without a terminal it grades that exercise once.

An EXERCISE is a number, a name or a path. The default is the one whose folder
you are in, or else the one that you are working on.`,
		Args:             cobra.NoArgs,
		PersistentPreRun: func(cmd *cobra.Command, _ []string) { s.cmd = cmd },
		RunE:             func(*cobra.Command, []string) error { return s.carryOn() },
	}
	initialize := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Write a workspace, or add what one lacks; your edits stay",
		Args:  cobra.MaximumNArgs(1),
	}
	vendor := initialize.Flags().Bool("vendor", false, "copy in every Go module, for a room with no network")
	initialize.RunE = func(_ *cobra.Command, args []string) error { return s.initialize(args, *vendor) }

	check := s.command("check [EXERCISE]", "Grade an exercise once", nil)
	all := check.Flags().Bool("all", false, "grade every exercise")
	check.RunE = s.inWorkspace(func(args []string) error { return s.check(args, *all) })
	hint := s.command("hint [EXERCISE]", "Show one more hint", s.hint)
	list := s.command("list", "List the exercises, with your progress", func([]string) error { return s.list() })
	list.Aliases, list.Args = []string{"progress"}, cobra.NoArgs
	reset := s.command("reset EXERCISE", "Start an exercise again, keeping a backup of your edits", s.reset)
	reset.Args = cobra.ExactArgs(1)
	solution := s.command("solution [EXERCISE]", "Show the solution of an exercise that you have passed", nil)
	giveUp := solution.Flags().Bool("give-up", false, "show it although you have not passed")
	solution.RunE = s.inWorkspace(func(args []string) error { return s.solution(args, *giveUp) })
	for _, c := range []*cobra.Command{check, hint, list} {
		c.Flags().BoolVar(&s.json, "json", false, "print the result as JSON")
	}
	cmd.AddCommand(initialize, s.command("watch [EXERCISE]", "Grade an exercise whenever you save it", s.watch), check, hint, list, reset, solution)
	return cmd
}

func (s *student) command(use, short string, run func(args []string) error) *cobra.Command {
	cmd := &cobra.Command{Use: use, Short: short, Args: cobra.MaximumNArgs(1), RunE: s.inWorkspace(run)}
	if strings.Contains(use, "EXERCISE") {
		for _, e := range exercises.All() {
			cmd.ValidArgs = append(cmd.ValidArgs, cobra.CompletionWithDesc(e.Name, e.Title))
		}
	}
	return cmd
}

func (s *student) inWorkspace(run func(args []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) (err error) {
		if s.workspace, err = learn.Open(".", s.notify); err != nil {
			return err
		}
		return run(args)
	}
}

func (s *student) notify(message string) { fmt.Fprintln(s.cmd.ErrOrStderr(), message) }

func (s *student) out() io.Writer { return s.cmd.OutOrStdout() }

// choose returns the exercise that is named, or whose folder this is, or else the next to do.
func (s *student) choose(args []string) (exercises.Exercise, error) {
	if len(args) > 0 {
		name := args[0]
		if path, err := filepath.Abs(strings.TrimSuffix(name, exercises.File)); err == nil && name != "" {
			name = filepath.Base(path)
		}
		return exercises.Find(name)
	}
	if e, inside := s.enclosing(); inside {
		return e, nil
	}
	progress, err := s.workspace.Progress()
	if err != nil {
		return exercises.Exercise{}, err
	}
	next, _ := progress.Next()
	return next, nil
}

func (s *student) enclosing() (exercises.Exercise, bool) {
	here, _ := os.Getwd()
	e, err := exercises.Find(filepath.Base(here))
	return e, err == nil && filepath.Dir(s.workspace.File(e)) == here
}

func (s *student) carryOn() (err error) {
	if s.workspace, err = learn.Open(".", s.notify); errors.Is(err, learn.ErrNoWorkspace) {
		err = s.initialize(nil, false)
	}
	switch {
	case err != nil:
		return err
	case term.IsTerminal(os.Stdin.Fd()):
		return s.watch(nil)
	}
	return s.check(nil, false)
}

func (s *student) initialize(args []string, vendor bool) (err error) {
	dir := learn.DefaultDir
	if len(args) > 0 {
		dir = args[0]
	} else if present, err := learn.Open(".", s.notify); present != nil {
		dir = present.Dir
	} else if !errors.Is(err, learn.ErrNoWorkspace) {
		return err
	}
	if s.workspace, err = learn.Init(s.cmd.Context(), dir, vendor, s.notify); err != nil {
		return err
	}
	s.say("The workspace is %s, with %d exercises. Open it in your editor, and run `offsetlab learn` in it.", s.workspace.Dir, len(exercises.All()))
	if vendor {
		s.say("It can be copied anywhere, and needs Go but no network.")
	}
	return nil
}

func (s *student) check(args []string, all bool) error {
	chosen := exercises.All()
	if all && len(args) > 0 {
		return errors.New("name an exercise or pass --all, not both")
	} else if !all {
		e, err := s.choose(args)
		if err != nil {
			return err
		}
		if err := s.workspace.Select(e); err != nil {
			return err
		}
		chosen = []exercises.Exercise{e}
	}
	var verdicts []verdict.Verdict
	passed, working := true, newProgress()
	for _, e := range chosen {
		working.show("grading %s", e.Name)
		v, err := s.workspace.Grade(s.cmd.Context(), e)
		working.clear()
		if err != nil {
			return err
		}
		verdicts, passed = append(verdicts, v), passed && v.Status == verdict.Passed
		if all && !s.json {
			s.say("%-22s %s", e.Name, headline(v))
		} else if !s.json {
			s.showVerdict(e, v)
		}
	}
	var err error
	switch {
	case s.json:
		err = report.JSON(s.out(), verdicts)
	case all || passed:
		err = s.showProgress("Run `offsetlab learn` to go on, or `offsetlab learn solution` to compare.")
	default:
		err = s.showProgress("Edit the file and check again, or run `offsetlab learn hint`.")
	}
	if err != nil {
		return err
	}
	return heldIf(passed)
}

func (s *student) hint(args []string) error {
	e, err := s.choose(args)
	if err != nil {
		return err
	}
	hints, err := s.workspace.Hint(e)
	if err != nil {
		return err
	}
	if s.json {
		return report.JSON(s.out(), map[string]any{"exercise": e.Name, "hints": hints, "more": len(e.Hints) - len(hints)})
	}
	s.say("%s", strong.Render(e.Name))
	for i, hint := range hints {
		s.say("Hint %d of %d: %s", i+1, len(e.Hints), hint)
	}
	return nil
}

func (s *student) reset(args []string) error {
	e, err := s.choose(args)
	if err != nil {
		return err
	}
	backup, err := s.workspace.Reset(e)
	if err != nil {
		return err
	}
	s.say("%s is as it was shipped.", e.Name)
	if backup != "" {
		s.say("Your edits are kept in %s", nearby(backup))
	}
	return nil
}

func (s *student) solution(args []string, giveUp bool) error {
	progress, err := s.workspace.Progress()
	if err != nil {
		return err
	}
	e := progress.Current() // which may just have been passed
	if _, inside := s.enclosing(); inside || len(args) > 0 {
		if e, err = s.choose(args); err != nil {
			return err
		}
	}
	if !progress.Of(e).Passed && !giveUp {
		return fmt.Errorf("you have not passed %s yet; try a hint, or `offsetlab learn solution %[1]s --give-up`", e.Name)
	}
	_, err = s.out().Write(e.Solution())
	return err
}
