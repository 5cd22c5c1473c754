package learn

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"go/version"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/offsetlab/offsetlab"
)

const (
	libraryModule = "github.com/offsetlab/offsetlab"
	// workspaceModule is under libraryModule so that it may import the grader.
	workspaceModule = libraryModule + "/workshop"
	graderPackage   = "internal/learn/grader"
	// stampFile holds the digest of the library as it was written.
	stampFile = ownDir + "/library.sha256"
)

// indirectImports are what the library's dependencies import in their turn.
var indirectImports = []string{"github.com/klauspost/compress", "github.com/pierrec/lz4/v4"}

// library is the module that a workspace carries: the grader, the packages that
// it imports on any system, and a go.mod with only the modules that those need.
var library = sync.OnceValues(func() (tree, error) {
	files, imports := tree{}, map[string]bool{}
	for _, imported := range indirectImports {
		imports[imported] = true
	}
	if err := errors.Join(addPackage(files, imports, graderPackage), files.add(offsetlab.Source, "go.mod"), files.add(offsetlab.Source, "go.sum")); err != nil {
		return nil, err
	}
	whole, err := modfile.ParseLax("go.mod", files["go.mod"], nil)
	if err != nil {
		return nil, err
	}
	var requires strings.Builder
	for _, r := range whole.Require {
		for imported := range imports {
			if strings.HasPrefix(imported+"/", r.Mod.Path+"/") {
				fmt.Fprintf(&requires, "\t%s %s\n", r.Mod.Path, r.Mod.Version)
				break
			}
		}
	}
	files["go.mod"] = fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire (\n%s)\n", libraryModule, whole.Go.Version, &requires)
	return files, nil
})

var embedDirective = regexp.MustCompile(`(?m)^//go:embed (.+)$`)

// addPackage adds a package of this module, without its tests, and those that it imports.
func addPackage(files tree, imports map[string]bool, dir string) error {
	names, err := fs.Glob(offsetlab.Source, dir+"/*.go")
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		if err := files.add(offsetlab.Source, name); err != nil {
			return err
		}
		for _, directive := range embedDirective.FindAllSubmatch(files[name], -1) {
			for pattern := range strings.FieldsSeq(string(directive[1])) {
				embedded, _ := fs.Glob(offsetlab.Source, path.Join(dir, pattern)) // the compiler has accepted it
				for _, root := range embedded {
					err = errors.Join(err, files.add(offsetlab.Source, root))
				}
			}
		}
		parsed, parseErr := parser.ParseFile(token.NewFileSet(), name, files[name], parser.ImportsOnly)
		if parseErr != nil {
			return parseErr
		}
		for _, spec := range parsed.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			next, ours := strings.CutPrefix(imported, libraryModule+"/")
			isNew := !imports[imported]
			imports[imported] = true
			if ours && isNew {
				err = errors.Join(err, addPackage(files, imports, next))
			}
		}
	}
	return err
}

// refreshLibrary replaces a library that another release wrote. The stamp is
// written last, so the next call finishes what a crash interrupts.
func (w *Workspace) refreshLibrary() error {
	wanted, err := library()
	if err != nil {
		return err
	}
	stamp, _ := os.ReadFile(w.path(stampFile))
	upToDate := string(stamp) == wanted.digest() && w.has(libraryDir)
	if upToDate && w.has("go.mod") && w.has("go.sum") {
		return nil
	}
	if err := errors.Join(w.mergeGoMod(wanted["go.mod"]), w.mergeGoSum(wanted["go.sum"])); err != nil || upToDate {
		return err
	}
	present, err := readTree(w.path(libraryDir))
	if err != nil {
		return err
	}
	if digest := present.digest(); len(present) > 0 && digest != string(stamp) && digest != wanted.digest() {
		backup, err := w.backUp("library", present)
		if err != nil {
			return err
		}
		w.notify("The workspace's library was updated. The old one had been edited, and is kept in " + backup)
	}
	if err := os.RemoveAll(w.path(libraryDir)); err != nil {
		return err
	}
	if err := wanted.write(w.path(libraryDir)); err != nil {
		return err
	}
	return writeAtomically(w.path(stampFile), []byte(wanted.digest()))
}

// mergeGoMod raises the workspace's requirements to the library's, and keeps any that the student added.
func (w *Workspace) mergeGoMod(libraryGoMod []byte) error {
	needed, err := modfile.Parse("go.mod", libraryGoMod, nil)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(w.path("go.mod"))
	if errors.Is(err, fs.ErrNotExist) {
		data = fmt.Appendf(nil, "module %s\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[3]s => ./%s\n", workspaceModule, needed.Go.Version, libraryModule, libraryDir)
	} else if err != nil {
		return err
	}
	mod, err := modfile.Parse(w.path("go.mod"), data, nil)
	if err != nil {
		return fmt.Errorf("%w\nrepair that file, or delete it to get a new one", err)
	}
	if mod.Go == nil || version.Compare("go"+mod.Go.Version, "go"+needed.Go.Version) < 0 {
		err = mod.AddGoStmt(needed.Go.Version)
	}
	for _, r := range needed.Require {
		if !slices.ContainsFunc(mod.Require, func(has *modfile.Require) bool {
			return has.Mod.Path == r.Mod.Path && semver.Compare(has.Mod.Version, r.Mod.Version) >= 0
		}) {
			err = errors.Join(err, mod.AddRequire(r.Mod.Path, r.Mod.Version))
		}
	}
	if err != nil {
		return err
	}
	mod.SortBlocks()
	return writeAtomically(w.path("go.mod"), modfile.Format(mod.Syntax))
}

func (w *Workspace) mergeGoSum(libraryGoSum []byte) error {
	data, err := os.ReadFile(w.path("go.sum"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines := map[string]bool{}
	for line := range strings.Lines(string(libraryGoSum) + string(data)) {
		lines[strings.TrimSpace(line)+"\n"] = true
	}
	return writeAtomically(w.path("go.sum"), []byte(strings.Join(slices.Sorted(maps.Keys(lines)), "")))
}
