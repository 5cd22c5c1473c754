package learn

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"github.com/offsetlab/offsetlab/internal/textfile"
	"github.com/offsetlab/offsetlab/lessons/exercises"
)

// Progress is kept twice, so that one damaged file loses nothing:
//
//	{"version": 1, "current": "02-memory-queue", "exercises": {"01-commit-first": {"passed": true, "hints": 1}}}
//
// Later releases may add fields and exercises within a version, so whatever this one does not know is written back.
const (
	progressFile    = "progress.json"
	progressCopy    = ownDir + "/progress-copy.json"
	progressVersion = 1
)

// A Standing is how far a student has come with one exercise.
type Standing struct {
	// Passed stays true until a reset, so that it is safe to experiment.
	Passed bool `json:"passed"`
	// Hints counts those that have been shown.
	Hints uint `json:"hints"`
}

// Progress is a student's standing in every exercise.
type Progress struct {
	// current names the exercise that was last worked on.
	current   string
	standings map[string]Standing
	// The file's own fields, and those of each exercise.
	fields  map[string]json.RawMessage
	entries map[string]map[string]any
}

// Of returns the standing in one exercise.
func (p *Progress) Of(e exercises.Exercise) Standing { return p.standings[e.Name] }

func (p *Progress) set(name string, s Standing) {
	if p.entries[name] == nil {
		p.entries[name] = map[string]any{}
	}
	p.standings[name], p.entries[name]["passed"], p.entries[name]["hints"] = s, s.Passed, s.Hints
}

// Current returns the exercise that was last worked on, or else the first.
func (p *Progress) Current() exercises.Exercise {
	if e, err := exercises.Find(p.current); err == nil {
		return e
	}
	return exercises.All()[0]
}

// Next returns the first exercise that is not passed, from the current one on and round to it again.
func (p *Progress) Next() (next exercises.Exercise, found bool) {
	all, reached := exercises.All(), false
	for _, e := range append(all, all...) {
		reached = reached || e.Name == p.Current().Name
		if reached && !p.Of(e).Passed {
			return e, true
		}
	}
	return p.Current(), false
}

// Passed counts the exercises that are passed.
func (p *Progress) Passed() (n int) {
	for _, e := range exercises.All() {
		if p.Of(e).Passed {
			n++
		}
	}
	return n
}

var errNewerProgress = errors.New("it was written by a newer offsetlab; use that one")

func parseProgress(data []byte) (*Progress, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, err
	}
	var known struct {
		Version   int
		Current   string
		Exercises map[string]Standing
	}
	var whole struct{ Exercises map[string]map[string]any }
	p := newProgress()
	data = []byte(text)
	err = errors.Join(json.Unmarshal(data, &known), json.Unmarshal(data, &whole), json.Unmarshal(data, &p.fields))
	switch {
	case known.Version > progressVersion:
		return nil, errNewerProgress
	case err != nil:
		return nil, err
	case known.Version < 1:
		return nil, errors.New("it has no version")
	}
	p.current = known.Current
	if known.Exercises != nil {
		p.standings, p.entries = known.Exercises, whole.Exercises
	}
	return p, nil
}

func newProgress() *Progress {
	return &Progress{standings: map[string]Standing{}, fields: map[string]json.RawMessage{}, entries: map[string]map[string]any{}}
}

// Progress reads the student's progress. A damaged file is set aside, and restored from its copy.
func (w *Workspace) Progress() (*Progress, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.load()
}

func (w *Workspace) load() (*Progress, error) {
	for _, name := range []string{progressFile, progressCopy} {
		data, err := os.ReadFile(w.path(name))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return nil, err
		}
		p, err := parseProgress(data)
		switch {
		case errors.Is(err, errNewerProgress):
			return nil, fmt.Errorf("%s: %w", w.path(name), err)
		case err == nil && name == progressCopy:
			w.notify("Your progress was restored from " + w.path(name))
			return p, w.save(p)
		case err == nil:
			return p, nil
		}
		backup, err := w.backUp("progress", tree{path.Base(name): data})
		if err != nil {
			return nil, err
		}
		w.notify(fmt.Sprintf("%s is damaged, and is kept in %s. If a pass is missing, `offsetlab learn check --all` finds it again.", w.path(name), backup))
		if err := os.Remove(w.path(name)); err != nil {
			return nil, err
		}
	}
	return newProgress(), nil
}

func (w *Workspace) save(p *Progress) error {
	file := map[string]any{}
	for name, value := range p.fields {
		file[name] = value
	}
	file["version"], file["current"], file["exercises"] = progressVersion, p.current, p.entries
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	data = append(data, '\n')
	return errors.Join(writeAtomically(w.path(progressFile), data), writeAtomically(w.path(progressCopy), data))
}

// update reads the file afresh, since a command in another terminal may have written it.
func (w *Workspace) update(change func(*Progress)) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	p, err := w.load()
	if err != nil {
		return err
	}
	change(p)
	return w.save(p)
}

// Select makes an exercise the current one.
func (w *Workspace) Select(e exercises.Exercise) error {
	return w.update(func(p *Progress) { p.current = e.Name })
}

// Hint uncovers one more hint, if there is one, and returns all that are uncovered.
func (w *Workspace) Hint(e exercises.Exercise) (hints []string, err error) {
	err = w.update(func(p *Progress) {
		s := p.Of(e)
		if s.Hints < uint(len(e.Hints)) {
			s.Hints++
		}
		p.set(e.Name, s)
		hints = e.Hints[:min(s.Hints, uint(len(e.Hints)))]
	})
	return hints, err
}
