package config

import (
	"fmt"
	"slices"
	"strings"
)

// Settings are the values of one consumer's keys. They never change, and may
// be shared between goroutines; so do not modify a list that Get returns.
type Settings struct {
	entries    map[string]entry
	notes      []string
	unmodelled []string
}

// An entry is the winning value of a key.
type entry struct {
	value any
	text  string
	layer Layer
	// written is the name that the layer used, which may be an alias.
	written string
}

// A Setting is an effective value, and where it came from.
type Setting struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Source string `json:"source"`
}

func (s *Settings) value(name string) any { return s.entries[name].value }

// Effective lists the keys that have a value, by name.
func (s *Settings) Effective() []Setting {
	list := make([]Setting, 0, len(s.entries))
	for name, e := range s.entries {
		list = append(list, Setting{name, e.text, e.layer.Source})
	}
	slices.SortFunc(list, func(a, b Setting) int { return strings.Compare(a.Name, b.Name) })
	return list
}

// Source names the layer that set a key: DefaultSource if none did, or "" if
// the key has no default either.
func (s *Settings) Source(key string) string { return s.entries[key].layer.Source }

// Notes tell of settings that were accepted and have no effect.
func (s *Settings) Notes() []string { return slices.Clone(s.notes) }

// Unmodelled has a sentence for each setting that could change what a real
// job loses or repeats, and that the consumer does not model. With any, a
// verdict without loss is inconclusive.
func (s *Settings) Unmodelled() []string { return slices.Clone(s.unmodelled) }

// Errorf reports a key whose value does not go with the others, at the place
// where it was set.
func (s *Settings) Errorf(key, format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if e, ok := s.entries[key]; ok {
		return e.layer.blame(e.written, err)
	}
	return err
}
