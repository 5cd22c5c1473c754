package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/spec"
)

// DefaultSource is the source of a value that no layer set.
const DefaultSource = "default"

// A Layer is a set of values from one source, such as a preset or a file.
type Layer struct {
	Source string
	Values spec.Config
	// Blame adds to err the place where key was set. It may be nil.
	Blame func(key string, err error) error
	// Notes tell what was passed over in reading the source. They join the
	// notes of the Settings.
	Notes []string
}

func (l Layer) blame(key string, err error) error {
	switch {
	case l.Blame != nil:
		return l.Blame(key, err)
	case l.Source != "":
		return fmt.Errorf("%s: %w", l.Source, err)
	}
	return err
}

// Resolve gives values to a consumer's keys. Later layers win over earlier
// ones, and any layer over a key's default.
//
// A layer may also set the keys of the other consumers on offer, and real
// Spark and Kafka settings that no consumer declares. The values of the
// latter may be secrets, and appear in no note or error. Any other name is an
// error, and so is a bad value, even one that a later layer replaces.
func Resolve(keys, others []Key, layers ...Layer) (*Settings, error) {
	r := resolver{
		keys: keys, others: others,
		entries: map[string]entry{}, irrelevant: map[string]bool{}, unmodelled: map[string]string{},
	}
	defaults := Layer{Source: DefaultSource}
	for _, k := range keys {
		if k.Default != "" {
			if err := r.set(k, defaults, k.Name, k.Default); err != nil {
				return nil, err
			}
		}
	}
	s := &Settings{entries: r.entries}
	for _, layer := range layers {
		if err := r.apply(layer); err != nil {
			return nil, err
		}
		s.notes = append(s.notes, layer.Notes...)
	}
	for _, name := range slices.Sorted(maps.Keys(r.irrelevant)) {
		s.notes = append(s.notes, name+" has no effect on this consumer")
	}
	s.unmodelled = slices.Sorted(maps.Values(r.unmodelled))
	return s, nil
}

type resolver struct {
	keys, others []Key
	entries      map[string]entry
	irrelevant   map[string]bool
	unmodelled   map[string]string
}

func (r *resolver) apply(layer Layer) error {
	seen := map[string]entry{}
	for _, written := range slices.Sorted(maps.Keys(layer.Values)) {
		text := strings.TrimSpace(layer.Values[written])
		k, declared := findKey(r.keys, written)
		if !declared {
			if err := r.passOver(written, text); err != nil {
				return layer.blame(written, err)
			}
			continue
		}
		if err := r.set(k, layer, written, text); err != nil {
			return err
		}
		now := r.entries[k.Name]
		if first, ok := seen[k.Name]; ok && fmt.Sprint(first.value) != fmt.Sprint(now.value) {
			return layer.blame(written, fmt.Errorf("%s and %s are one setting with two values; remove one", first.written, written))
		}
		seen[k.Name] = now
	}
	return nil
}

func (r *resolver) set(k Key, layer Layer, written, text string) error {
	value, err := k.read(written, text)
	if err != nil {
		return layer.blame(written, err)
	}
	r.entries[k.Name] = entry{value, text, layer, written}
	return nil
}

// passOver deals with a name that this consumer does not declare.
func (r *resolver) passOver(written, text string) error {
	setting, isReal := lookUp(written)
	if declared, err := readAny(r.others, written, text); declared {
		if isReal || strings.HasPrefix(written, "spark.") {
			r.irrelevant[written] = true
		}
		return err
	}
	meant, isMisspelt := misspelt(written, slices.Concat(r.keys, r.others))
	if !isMisspelt && !isReal {
		meant, isMisspelt = closestReal(written)
	}
	// A name is cut at a separator, after which may come a secret.
	name := written[:strings.IndexAny(written+"=", "=: ")]
	switch {
	case name != written:
		return fmt.Errorf("the name of the setting %.80q runs into its value; put a colon and a space after it", name)
	case isMisspelt:
		return fmt.Errorf("unknown setting %.80q; did you mean %q?", written, meant)
	case !isReal:
		return fmt.Errorf("unknown setting %.80q; use the name that Spark or Kafka gives it, such as auto.offset.reset", written)
	case setting.risk == "":
		r.irrelevant[written] = true
	case setting.harmless(text):
		delete(r.unmodelled, setting.name)
	default:
		r.unmodelled[setting.name] = setting.name + " is set but not modelled: " + setting.risk
	}
	return nil
}

// readAny reports whether any of keys has the name, and an error if none of
// those takes the value.
func readAny(keys []Key, written, text string) (declared bool, err error) {
	for _, k := range keys {
		if k.answersTo(written) {
			_, bad := k.read(written, text)
			if bad == nil {
				return true, nil
			}
			declared, err = true, cmp.Or(err, bad)
		}
	}
	return declared, err
}

func (k Key) read(written, text string) (any, error) {
	if k.parse == nil {
		return text, nil
	}
	value, err := k.parse(text)
	if err != nil {
		return nil, &valueError{written, text, err}
	}
	return value, nil
}

// A valueError is a value that a key does not take.
type valueError struct {
	key, text string
	advice    error
}

func (e *valueError) Error() string {
	return fmt.Sprintf("%s cannot be %.60q; %v", e.key, e.text, e.advice)
}

func (e *valueError) Unwrap() error { return e.advice }
