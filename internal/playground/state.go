package playground

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// The fields of a state. Links hold them, so they keep their meaning for good.
const (
	fieldScenario = "scenario" // a built-in name
	fieldYAML     = "yaml"     // a scenario's text, which takes the built-in one's place
	fieldAt       = "at"       // INDEX:TIME moves a fault; the index after the last adds a kill
	fieldConsumer = "consumer" // these three are as on the command line
	fieldSet      = "set"
	fieldSeed     = "seed"
)

const (
	defaultScenario = "driver-kill"
	editedScenario  = "my-scenario"
)

// A state is what a page shows.
type state struct {
	fields url.Values
	// scenario has its faults moved, and text is its file.
	scenario *spec.Scenario
	text     string
	options  sim.Options
}

func parseState(fields url.Values) (st *state, err error) {
	st = &state{fields: fields, text: fields.Get(fieldYAML)}
	name := editedScenario
	if !fields.Has(fieldYAML) {
		name = cmp.Or(fields.Get(fieldScenario), defaultScenario)
		entry, ok := scenarios.Find(name)
		if !ok {
			return nil, fmt.Errorf("there is no built-in scenario %q; choose one from the list", name)
		}
		// Its expectations would lapse at the first change.
		st.text = replaceSection(string(entry.Text), "expect", "")
	}
	if st.scenario, err = spec.Parse(name+".yaml", []byte(st.text)); err != nil {
		return nil, err
	}
	if err := st.moveFaults(); err != nil {
		return nil, err
	}
	if fields.Has(fieldSeed) {
		if st.scenario.Seed, err = spec.ParseInt(fields.Get(fieldSeed)); err != nil {
			return nil, fmt.Errorf("seed: %w", err)
		}
	}
	for _, name := range fields[fieldConsumer] {
		if !slices.Contains(st.options.Consumers, name) {
			st.options.Consumers = append(st.options.Consumers, name)
		}
	}
	set, err := config.ParseSet(fields[fieldSet])
	st.options.Set = set.Values
	return st, err
}

func (st *state) moveFaults() error {
	s := st.scenario
	for _, move := range st.fields[fieldAt] {
		indexText, timeText, _ := strings.Cut(move, ":")
		i, indexErr := strconv.Atoi(indexText)
		at, timeErr := time.ParseDuration(timeText)
		if errors.Join(indexErr, timeErr) != nil || i < 0 || i > len(s.Faults) {
			return fmt.Errorf("the link's at=%s does not name one of the scenario's faults and a time, as at=0:20s would", move)
		}
		if i == len(s.Faults) {
			s.Faults = append(s.Faults, spec.Fault{Do: spec.Kill})
		}
		f := &s.Faults[i]
		f.At, f.Before, f.After, f.During, f.Nth, f.Records = &at, "", "", "", 0, 0
	}
	if !st.fields.Has(fieldAt) {
		return nil
	}
	// The rest of the text stays as it was typed, unless its layout is too unusual.
	whole := string(s.YAML())
	st.text = replaceSection(st.text, "faults", string((&spec.Scenario{Faults: s.Faults}).YAML()))
	if again, err := spec.Parse("", []byte(st.text)); err != nil || string(again.YAML()) != whole {
		st.text = whole
	}
	return s.Validate()
}

// replaceSection puts other lines in place of a top-level key and its value,
// or else at the end.
func replaceSection(text, key, lines string) string {
	section := regexp.MustCompile(`(?m)^` + key + `:.*\n((#.*\n|\r?\n)*[ \t-].*\n)*`)
	text = strings.TrimRight(text, "\n") + "\n"
	if at := section.FindStringIndex(text); at != nil {
		return text[:at[0]] + lines + text[at[1]:]
	}
	return text + lines
}

// link is the state as it may be saved: without settings that no consumer
// declares, or comments, since either can hold a secret.
func (st *state) link(keys []config.Key) string {
	link := url.Values{fieldConsumer: st.options.Consumers}
	if st.fields.Has(fieldYAML) {
		link.Set(fieldYAML, string(config.ScrubScenario(st.scenario, keys).YAML()))
	} else {
		link[fieldScenario], link[fieldAt], link[fieldSeed] = []string{st.scenario.Name}, st.fields[fieldAt], st.fields[fieldSeed]
	}
	set := config.Scrub(st.options.Set, keys)
	for _, key := range slices.Sorted(maps.Keys(set)) {
		link.Add(fieldSet, key+"="+set[key])
	}
	return link.Encode()
}

// file is a scenario that gives the same results with no flags, and no secret.
func (st *state) file(keys []config.Key) string {
	s := config.ScrubScenario(st.scenario, keys)
	if chosen := st.options.Consumers; len(chosen) > 0 {
		listed := s.Consumers
		s.Consumers = nil
		for _, name := range chosen {
			entry := spec.Consumer{Name: name}
			if i := slices.IndexFunc(listed, func(c spec.Consumer) bool { return c.Name == name }); i >= 0 {
				entry = listed[i]
			}
			s.Consumers = append(s.Consumers, entry)
		}
		maps.DeleteFunc(s.Expect, func(name string, _ spec.Expectation) bool { return !slices.Contains(chosen, name) })
	}
	for name, value := range config.Scrub(st.options.Set, keys) {
		overridden := func(other, _ string) bool { return config.SameKey(keys, name, other) }
		for _, c := range s.Consumers {
			maps.DeleteFunc(c.Config, overridden)
		}
		maps.DeleteFunc(s.Config, overridden)
		if s.Config == nil {
			s.Config = spec.Config{}
		}
		s.Config[name] = value
	}
	return string(s.YAML())
}
