// Package exercises holds the workshop's broken consumers, with their hints and solutions.
package exercises

import (
	"embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/goccy/go-yaml"

	"github.com/offsetlab/offsetlab/sim/spec"
)

//go:embed exercises.yaml */consumer.go */solution/consumer.go
var files embed.FS

// File is the name of an exercise's source file.
const File = "consumer.go"

// An Exercise is a consumer with one bug.
type Exercise struct {
	// Name, such as "01-commit-first", is that of its folder.
	Name  string `json:"name"`
	Title string `json:"title"`
	// Lesson is the number of the lesson that it follows.
	Lesson int `json:"lesson"`
	// Hints give away more and more.
	Hints []string `json:"hints"`
}

// Broken returns the source that a student starts from.
func (e Exercise) Broken() []byte { return read(e.Name + "/" + File) }

// Solution returns the source with the bug repaired.
func (e Exercise) Solution() []byte { return read(e.Name + "/solution/" + File) }

func read(path string) []byte {
	data, err := files.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return data
}

var catalogue = sync.OnceValue(func() (all []Exercise) {
	if err := yaml.UnmarshalWithOptions(read("exercises.yaml"), &all, yaml.Strict()); err != nil {
		panic(err)
	}
	return all
})

// All returns the exercises in the order of the lessons.
func All() []Exercise { return slices.Clone(catalogue()) }

// Find returns the exercise that "6", "06", "latest" or "06-latest" stands for.
func Find(name string) (Exercise, error) {
	var names []string
	for _, e := range catalogue() {
		number, words, _ := strings.Cut(e.Name, "-")
		if n, err := strconv.Atoi(name); err == nil && fmt.Sprintf("%02d", n) == number || name == words || name == e.Name {
			return e, nil
		}
		names = append(names, e.Name)
	}
	return Exercise{}, fmt.Errorf("there is no exercise %q; %s", name, spec.Suggest(name, names))
}
