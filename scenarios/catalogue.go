// Package scenarios is the built-in catalogue: scenarios and consumers by name.
package scenarios

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/offsetlab/offsetlab/sim/spec"
)

//go:embed */*.yaml
var files embed.FS

// CoreSet is the set of scenarios that `compare` runs by default.
const CoreSet = "core"

// An Entry is a built-in scenario.
type Entry struct {
	Name string
	// Set is the folder that holds it, such as CoreSet.
	Set string
	// Text is its file.
	Text []byte
}

// Load parses the entry.
func (e Entry) Load() (*spec.Scenario, error) { return spec.Parse(e.Name+".yaml", e.Text) }

// A number in front of a file's name orders its set, and is not part of the name.
var ordinal = regexp.MustCompile(`^\d+-`)

var catalogue = sync.OnceValue(func() (entries []Entry) {
	paths, _ := fs.Glob(files, "*/*.yaml") // the pattern is valid
	for _, p := range paths {
		text, _ := files.ReadFile(p) // it was just listed
		name := ordinal.ReplaceAllString(strings.TrimSuffix(path.Base(p), ".yaml"), "")
		entries = append(entries, Entry{Name: name, Set: path.Dir(p), Text: text})
	}
	return entries
})

// Catalogue lists every built-in scenario, set by set.
func Catalogue() []Entry { return slices.Clone(catalogue()) }

// Set lists the scenarios of one set.
func Set(name string) []Entry {
	return slices.DeleteFunc(Catalogue(), func(e Entry) bool { return e.Set != name })
}

// Find returns the built-in scenario of this name.
func Find(name string) (Entry, bool) {
	i := slices.IndexFunc(catalogue(), func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return Entry{}, false
	}
	return catalogue()[i], true
}

// Load returns the built-in scenario of this name, or else reads the file.
func Load(nameOrPath string) (*spec.Scenario, error) {
	if entry, ok := Find(nameOrPath); ok {
		return entry.Load()
	}
	switch info, err := os.Stat(nameOrPath); {
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a file in it, or for `compare` all of them, as %s", nameOrPath, filepath.Join(nameOrPath, "*.yaml"))
	case !errors.Is(err, fs.ErrNotExist):
		return spec.Load(nameOrPath)
	case len(Set(nameOrPath)) > 0:
		return nil, fmt.Errorf("%s is a set of scenarios; `offsetlab compare %[1]s` runs them, and `offsetlab list` names them", nameOrPath)
	}
	var names []string
	for _, entry := range catalogue() {
		names = append(names, entry.Name)
	}
	help := "`offsetlab list` shows the built-in ones"
	if closest, ok := spec.Closest(nameOrPath, names); ok {
		help = fmt.Sprintf("did you mean %q?", closest)
	}
	return nil, fmt.Errorf("%s is neither a file nor a built-in scenario; %s", nameOrPath, help)
}
