package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/learn/verdict"
	"github.com/offsetlab/offsetlab/lessons/exercises"
)

const watchKeys = "Type a letter and Enter: h hint, n next, l list, s solution, r run again, q quit; or an exercise's number."

// A watch grades one exercise at a time. A save ends the grading before it.
type watch struct {
	*student
	exercise exercises.Exercise
	// graded is nil unless a grading is under way, which abandon ends.
	graded  chan grading
	abandon func()
}

type grading struct {
	verdict verdict.Verdict
	took    time.Duration
	err     error
}

var errQuit = errors.New("quit")

func (s *student) watch(args []string) error {
	ctx, cancel := context.WithCancel(s.cmd.Context())
	defer cancel()
	first, err := s.choose(args)
	if err != nil {
		return err
	}
	w := &watch{student: s}
	defer w.stop()
	saves, typed := s.workspace.Saves(ctx), typedLines(s.cmd.InOrStdin())
	for err = w.start(first); err == nil; {
		select {
		case <-ctx.Done():
			return nil
		case e := <-saves:
			err = w.start(e)
		case line := <-typed:
			err = w.obey(line)
		case g := <-w.graded:
			w.graded = nil
			if ctx.Err() == nil {
				err = w.show(g)
			}
		}
	}
	if errors.Is(err, errQuit) {
		return nil
	}
	return err
}

// typedLines falls silent at the end of input, so that a watch with none goes on.
func typedLines(in io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		for scanner := bufio.NewScanner(in); scanner.Scan(); {
			lines <- strings.ToLower(strings.TrimSpace(scanner.Text()))
		}
	}()
	return lines
}

func (w *watch) start(e exercises.Exercise) error {
	w.stop()
	if err := w.workspace.Select(e); err != nil {
		return err
	}
	w.say("\n%s\nGrading %s ...", strings.Repeat("-", 72), e.Name)
	ctx, cancel := context.WithCancel(w.cmd.Context())
	graded, began := make(chan grading, 1), time.Now()
	w.exercise, w.graded, w.abandon = e, graded, cancel
	go func() {
		defer cancel()
		v, err := w.workspace.Grade(ctx, e)
		graded <- grading{v, time.Since(began), err}
	}()
	return nil
}

func (w *watch) stop() {
	if w.graded != nil {
		w.abandon()
		<-w.graded
		w.graded = nil
	}
}

func (w *watch) show(g grading) error {
	if g.err != nil {
		return g.err
	}
	w.say("Graded in %.1fs.\n", g.took.Seconds())
	w.showVerdict(w.exercise, g.verdict)
	advice := "Edit the file and save it."
	if g.verdict.Status == verdict.Passed {
		advice = "Compare with s, or go on with n."
	}
	defer w.say(watchKeys)
	return w.showProgress(advice)
}

// obey carries out a typed line. A request that cannot be met does not end the watch.
func (w *watch) obey(line string) error {
	var err error
	switch this := []string{w.exercise.Name}; line {
	case "":
	case "q", "quit":
		return errQuit
	case "h", "hint":
		err = w.hint(this)
	case "s", "solution":
		err = w.solution(this, false)
	case "l", "list":
		err = w.list()
	case "r", "run":
		err = w.start(w.exercise)
	case "n", "next":
		err = w.next()
	default:
		if e, unknown := exercises.Find(line); unknown == nil {
			err = w.start(e)
		} else {
			w.say(watchKeys)
		}
	}
	if err != nil {
		w.notify(err.Error())
	}
	return nil
}

func (w *watch) next() error {
	progress, err := w.workspace.Progress()
	if err != nil {
		return err
	}
	switch e, remains := progress.Next(); {
	case !remains:
		return w.showProgress("")
	case e.Name == w.exercise.Name:
		return errors.New("this one is not passed yet; to leave it for later, type the number of another")
	default:
		return w.start(e)
	}
}
