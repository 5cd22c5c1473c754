package learn

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/lessons/exercises"
)

var first, second = exercises.All()[0], exercises.All()[1]

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func quietly(string) {}

func newWorkspace(t *testing.T) *Workspace {
	t.Helper()
	return must(Init(t.Context(), filepath.Join(t.TempDir(), "a folder é", DefaultDir), false, quietly))
}

func (w *Workspace) put(t *testing.T, name, text string) {
	t.Helper()
	check(t, tree{name: []byte(text)}.write(w.Dir))
}

func (w *Workspace) text(name string) string { return string(must(os.ReadFile(w.path(name)))) }

// backedUp reports whether some backup holds exactly this text.
func (w *Workspace) backedUp(text string) bool {
	for _, data := range must(readTree(w.path(backupsDir))) {
		if string(data) == text {
			return true
		}
	}
	return false
}

func TestOpenFindsTheWorkspace(t *testing.T) {
	w := newWorkspace(t)
	for _, dir := range []string{w.Dir, filepath.Dir(w.Dir), w.path(folder(second))} {
		if found := must(Open(dir, quietly)); found.Dir != w.Dir {
			t.Errorf("from %s, found %s", dir, found.Dir)
		}
	}
	if _, err := Open(t.TempDir(), quietly); !errors.Is(err, ErrNoWorkspace) {
		t.Errorf("in an empty folder: %v", err)
	}
}

func TestSecondInitKeepsEditsAndAddsWhatIsMissing(t *testing.T) {
	w := newWorkspace(t)
	for _, name := range []string{"README.md", folder(first) + "/consumer.go", folder(first) + "/consumer_test.go", libraryDir + "/sim/sim.go"} {
		w.put(t, name, "mine")
	}
	check(t, os.Rename(w.File(second), w.path(folder(second)+"/renamed.go")))
	want := must(readTree(w.Dir))
	check(t, errors.Join(os.RemoveAll(w.path(folder(exercises.All()[2]))), os.Remove(w.path("go.sum"))))
	must(Init(t.Context(), w.Dir, false, quietly))
	if diff := cmp.Diff(want, must(readTree(w.Dir))); diff != "" {
		t.Error(diff)
	}
}

func TestAnotherReleaseRefreshesOnlyTheLibrary(t *testing.T) {
	for _, edited := range []bool{false, true} {
		w := newWorkspace(t)
		const franz, extra = "github.com/twmb/franz-go ", "example.com/mine v1.0.0"
		goMod := w.text("go.mod")
		w.put(t, "go.mod", strings.Replace(goMod, franz, franz+"v1.0.0 // ", 1)+"require "+extra+"\n")
		w.put(t, "go.sum", extra+" h1:x\r\n")
		w.put(t, folder(first)+"/consumer.go", "mine")
		w.put(t, libraryDir+"/sim/old.go", "old")
		w.put(t, stampFile, must(readTree(w.path(libraryDir))).digest())
		if edited {
			w.put(t, libraryDir+"/sim/old.go", "edited")
		}

		must(Open(w.Dir, quietly))
		if must(readTree(w.path(libraryDir))).digest() != must(library()).digest() {
			t.Error("the library is not this release's")
		}
		if w.has(backupsDir) != edited || edited && !w.backedUp("edited") {
			t.Errorf("edited: %v, backup: %v", edited, w.has(backupsDir))
		}
		if got := w.text("go.mod"); !strings.Contains(got, extra) || strings.Contains(got, franz+"v1.0.0") {
			t.Errorf("go.mod:\n%s", got)
		}
		if got := w.text("go.sum"); !strings.Contains(got, extra+" h1:x\n") || !strings.Contains(got, franz) {
			t.Errorf("go.sum:\n%s", got)
		}
		if got := w.text(folder(first) + "/consumer.go"); got != "mine" {
			t.Errorf("the exercise became %q", got)
		}
	}
}

func TestAVendoredWorkspaceKeepsItsLibrary(t *testing.T) {
	w := newWorkspace(t)
	w.put(t, vendorDir+"/modules.txt", "")
	w.put(t, stampFile, "another release's")
	want := must(readTree(w.Dir)).digest()
	must(Open(w.Dir, quietly))
	must(Init(t.Context(), w.Dir, false, quietly))
	if must(readTree(w.Dir)).digest() != want {
		t.Error("the workspace changed, so its vendor folder no longer matches")
	}
}

func TestTheLibraryIsLean(t *testing.T) {
	files := must(library())
	for name := range files {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(name, "testdata") || strings.Contains(name, "solution") {
			t.Errorf("it carries %s", name)
		}
	}
	for _, heavy := range []string{"cobra", "lipgloss", "sqlite", "mysql", "redis", "zookeeper", "chromedp", "goldmark"} {
		if strings.Contains(string(files["go.mod"]), heavy) {
			t.Errorf("it requires %s", heavy)
		}
	}
}

func TestTheWorkspaceHasEveryModuleOnEverySystem(t *testing.T) {
	w := newWorkspace(t)
	// Vendoring follows the imports of all systems and tags, and fails for a module that go.mod or go.sum lacks.
	want := w.text("go.mod") + w.text("go.sum")
	must(Init(t.Context(), w.Dir, true, quietly))
	if diff := cmp.Diff(want, w.text("go.mod")+w.text("go.sum")); diff != "" {
		t.Error(diff)
	}
}

func TestReset(t *testing.T) {
	w := newWorkspace(t)
	if backup := must(w.Reset(first)); backup != "" {
		t.Errorf("with no edits, it made the backup %s", backup)
	}
	for _, attempt := range []string{"first try", "second try"} {
		w.put(t, folder(first)+"/consumer.go", attempt)
		w.put(t, folder(first)+"/helper.go", "helper of the "+attempt)
		w.put(t, folder(first)+"/notes.txt", "notes")
		check(t, w.update(func(p *Progress) { p.set(first.Name, Standing{Passed: true, Hints: 2}) }))
		must(w.Reset(first))
	}
	if diff := cmp.Diff(tree{exercises.File: first.Broken()}, w.sources(first)); diff != "" {
		t.Error(diff)
	}
	for _, text := range []string{"first try", "second try", "helper of the first try"} {
		if !w.backedUp(text) {
			t.Errorf("%q is in no backup", text)
		}
	}
	if got := must(w.Progress()).Of(first); got != (Standing{}) || !w.has(folder(first)+"/notes.txt") {
		t.Errorf("standing %+v, or the notes are gone", got)
	}
}

func TestWatcher(t *testing.T) {
	w := newWorkspace(t)
	watcher, file := w.newWatcher(), folder(second)+"/consumer.go"
	expect := func(when string, want ...exercises.Exercise) {
		t.Helper()
		if diff := cmp.Diff(want, watcher.poll()); diff != "" {
			t.Errorf("%s: %s", when, diff)
		}
	}
	for _, name := range []string{".consumer.go.swp", ".#consumer.go", "consumer.go~", "consumer_test.go"} {
		w.put(t, folder(second)+"/"+name, "no source")
	}
	expect("at first")
	expect("after an editor's own files")

	check(t, os.Rename(w.path(file), w.path(file+"~")))
	expect("while the file is away")
	w.put(t, file+".tmp", "one")
	check(t, os.Rename(w.path(file+".tmp"), w.path(file)))
	expect("as it comes back")
	expect("after a save by rename", second)
	expect("after that")

	before := must(os.Stat(w.path(file))).ModTime()
	w.put(t, file, "two")
	check(t, os.Chtimes(w.path(file), before, before))
	expect("as it is written")
	expect("after a save with the same size and time", second)
}
