// Package learn keeps a student's workspace: a Go module with the exercises, a
// copy of the library that grades them, and the student's progress.
package learn

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/offsetlab/offsetlab/lessons/exercises"
)

// DefaultDir is the name of a workspace that nobody has named.
const DefaultDir = "offsetlab-workshop"

// Paths in a workspace. Go's ./... passes over a folder that starts with an underscore.
const (
	ownDir       = "_offsetlab"
	libraryDir   = ownDir + "/library"
	backupsDir   = ownDir + "/backups"
	timelinesDir = ownDir + "/timelines"
	exercisesDir = "exercises"
	vendorDir    = "vendor"
)

//go:embed templates
var templates embed.FS

// A Workspace is a folder that Init has written.
type Workspace struct {
	// Dir is absolute. No file in the workspace holds it, so the folder can be moved.
	Dir string
	// notify tells the student of something that they did not ask for, such as a backup.
	notify func(string)
	// mu guards the progress files, which a watch writes while it grades.
	mu sync.Mutex
}

// ErrNoWorkspace is the error of Open when it finds none.
var ErrNoWorkspace = errors.New("there is no workspace here; `offsetlab learn` writes one")

// Open finds the workspace that is dir, holds it, or is in it as DefaultDir. It
// adds what is missing, and brings the library up to date unless it is vendored.
func Open(dir string, notify func(string)) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	candidates := []string{dir, filepath.Join(dir, DefaultDir)}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		candidates = append(candidates, filepath.Dir(dir))
	}
	for _, candidate := range candidates {
		if w := (&Workspace{Dir: candidate, notify: notify}); w.isWorkspace() {
			return w, w.complete(!w.has(vendorDir))
		}
	}
	return nil, ErrNoWorkspace
}

// Init writes a workspace into a new or empty folder, or completes the one that
// is there. With vendor, it also copies in every module that grading needs.
func Init(ctx context.Context, dir string, vendor bool, notify func(string)) (*Workspace, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, notify: notify}
	entries, _ := os.ReadDir(dir) // a write will meet any error again
	if !w.isWorkspace() && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") }) {
		return nil, fmt.Errorf("%s has other files in it; name a new or empty folder", dir)
	}
	if err := w.complete(vendor || !w.has(vendorDir)); err != nil || !vendor {
		return w, err
	}
	if output, err := w.goCommand(ctx, "", "mod", "vendor"); err != nil {
		return nil, fmt.Errorf("vendoring the workspace's modules: %w\n%s", err, output)
	}
	return w, nil
}

// isWorkspace also knows one from which ownDir has been deleted.
func (w *Workspace) isWorkspace() bool {
	goMod, _ := os.ReadFile(w.path("go.mod"))
	return w.has(ownDir) || strings.Contains(string(goMod), "module "+workspaceModule)
}

// complete writes the files that are missing.
func (w *Workspace) complete(refreshLibrary bool) error {
	if err := os.MkdirAll(w.path(ownDir), 0o755); err != nil {
		return err
	}
	files := tree{"README.md": template("README.md", "")}
	for _, e := range exercises.All() {
		// A student may have renamed or split the files of a folder that is there.
		if len(w.sources(e)) == 0 {
			files[folder(e)+"/"+exercises.File] = e.Broken()
			files[folder(e)+"/consumer_test.go"] = template("consumer_test.go.txt", e.Name)
		}
	}
	for name, data := range files {
		if !w.has(name) {
			if err := writeAtomically(w.path(name), data); err != nil {
				return err
			}
		}
	}
	if !refreshLibrary {
		return nil
	}
	return w.refreshLibrary()
}

func template(name, exercise string) []byte {
	data, err := templates.ReadFile("templates/" + name)
	if err != nil {
		panic(err)
	}
	return []byte(strings.ReplaceAll(string(data), "{exercise}", exercise))
}

func folder(e exercises.Exercise) string { return exercisesDir + "/" + e.Name }

func (w *Workspace) path(name string) string { return filepath.Join(w.Dir, filepath.FromSlash(name)) }

func (w *Workspace) has(name string) bool {
	_, err := os.Lstat(w.path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// File returns the path of the file that the student edits.
func (w *Workspace) File(e exercises.Exercise) string {
	return w.path(folder(e) + "/" + exercises.File)
}

// sources reads the files that Go would compile for an exercise. One that an
// editor is just replacing may be left out.
func (w *Workspace) sources(e exercises.Exercise) tree {
	found := tree{}
	entries, _ := os.ReadDir(w.path(folder(e)))
	for _, entry := range entries {
		name := entry.Name()
		if strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.ContainsAny(name[:1], "._") {
			if data, err := os.ReadFile(w.path(folder(e) + "/" + name)); err == nil {
				found[name] = data
			}
		}
	}
	return found
}

// Reset puts an exercise back as it was shipped, and forgets that it was
// passed. It returns the folder that now holds the student's edits, if they made any.
func (w *Workspace) Reset(e exercises.Exercise) (backup string, err error) {
	shipped := tree{exercises.File: e.Broken(), "consumer_test.go": template("consumer_test.go.txt", e.Name)}
	present, err := readTree(w.path(folder(e)))
	if err != nil {
		return "", err
	}
	if present.digest() != shipped.digest() {
		// The folder is copied rather than moved, since a shell or an editor may be in it.
		if backup, err = w.backUp(e.Name, present); err != nil {
			return "", err
		}
		for name := range w.sources(e) {
			if shipped[name] == nil {
				err = errors.Join(err, os.Remove(w.path(folder(e)+"/"+name)))
			}
		}
		for name, data := range shipped {
			err = errors.Join(err, writeAtomically(w.path(folder(e)+"/"+name), data))
		}
		if err != nil {
			return "", fmt.Errorf("%w; your edits are in %s", err, backup)
		}
	}
	return backup, w.update(func(p *Progress) { p.set(e.Name, Standing{}); p.current = e.Name })
}

// backUp writes files into a new folder, and returns its path.
func (w *Workspace) backUp(label string, files tree) (string, error) {
	if err := os.MkdirAll(w.path(backupsDir), 0o755); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(w.path(backupsDir), label+time.Now().Format("-20060102-150405-"))
	if err != nil {
		return "", err
	}
	for name, data := range files {
		err = errors.Join(err, writeAtomically(filepath.Join(dir, name), data))
	}
	return dir, err
}
