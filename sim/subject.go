package sim

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/config"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

// PresetSource is the source of the settings that come with a consumer.
const PresetSource = "preset"

// A SettingsError says that a consumer cannot run with the settings it was given.
type SettingsError struct{ error }

func (e SettingsError) Unwrap() error { return e.error }

// A subject is a consumer with its settings resolved, ready for any number of runs.
type subject struct {
	name     string
	consumer *world.Consumer
	options  Options
	layers   []config.Layer
	allKeys  []config.Key
	settings *config.Settings
	program  world.Program
}

// Keys lists the settings that the consumers declare, each name once.
func Keys(consumers []world.Consumer) []config.Key {
	var keys []config.Key
	seen := map[string]bool{}
	for i := range consumers {
		for _, key := range consumers[i].Keys {
			if !seen[key.Name] {
				seen[key.Name], keys = true, append(keys, key)
			}
		}
	}
	return keys
}

// prepare checks the scenario and returns the consumers to run, in order,
// and why any of the others cannot run.
func prepare(s *spec.Scenario, offered []world.Consumer, options Options) (subjects []*subject, notRun []string, err error) {
	if err := s.Validate(); err != nil {
		return nil, nil, err
	}
	offeredNames := make([]string, len(offered))
	var listed []string
	for i := range offered {
		offeredNames[i] = offered[i].Name
		if len(s.Consumers) == 0 && !offered[i].OnRequest {
			listed = append(listed, offered[i].Name)
		}
	}
	for i, c := range s.Consumers {
		if base := cmp.Or(c.Like, c.Name); !slices.Contains(offeredNames, base) {
			return nil, nil, s.Errorf(fmt.Sprintf("consumers/%d/like", i), "unknown consumer %q; %s", base, spec.Suggest(base, offeredNames))
		}
		listed = append(listed, c.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Expect)) {
		if !slices.Contains(listed, name) {
			return nil, nil, s.Errorf("expect/"+name, "%q is not one of this scenario's consumers; %s", name, spec.Suggest(name, listed))
		}
	}

	chosen := listed
	if len(options.Consumers) > 0 {
		chosen = options.Consumers
	}
	var unfit error
	allKeys := Keys(offered)
	for i, name := range chosen {
		if slices.Contains(chosen[:i], name) {
			continue
		}
		entry, base := slices.IndexFunc(s.Consumers, func(c spec.Consumer) bool { return c.Name == name }), name
		if entry >= 0 {
			base = cmp.Or(s.Consumers[entry].Like, name)
		}
		at := slices.Index(offeredNames, base)
		if at < 0 {
			known := slices.Clone(listed)
			for i := range offered {
				if !offered[i].OnRequest && !slices.Contains(known, offered[i].Name) {
					known = append(known, offered[i].Name)
				}
			}
			return nil, nil, fmt.Errorf("unknown consumer %q; %s", name, spec.Suggest(name, known))
		}
		sub := &subject{name: name, consumer: &offered[at], options: options, allKeys: allKeys}
		sub.layers = layers(s, entry, sub.consumer, options)
		if err := sub.build(); err != nil {
			// A setting that is meant for all may not suit one. Asking for that one is a mistake.
			_, expected := s.Expect[name]
			if expected || len(options.Consumers) > 0 || entry >= 0 && len(options.Set) == 0 && options.Job == nil {
				return nil, nil, SettingsError{err}
			}
			unfit, notRun = cmp.Or(unfit, err), append(notRun, name+": "+strings.SplitN(err.Error(), "\n", 2)[0])
			continue
		}
		if err := sub.checkStartOffsets(s); err != nil {
			return nil, nil, err
		}
		subjects = append(subjects, sub)
	}
	if len(subjects) == 0 && unfit != nil {
		return nil, nil, SettingsError{unfit}
	}
	return subjects, notRun, nil
}

// layers lists the sources of a consumer's settings, the weakest first. entry
// indexes the scenario's consumers, or is negative.
func layers(s *spec.Scenario, entry int, c *world.Consumer, options Options) []config.Layer {
	inFile := func(source, path string, values spec.Config) config.Layer {
		return config.Layer{Source: source, Values: values, Blame: func(key string, err error) error {
			return s.Errorf(path+key, "%w", err)
		}}
	}
	var all []config.Layer
	if options.Job == nil {
		all = append(all, config.Layer{Source: PresetSource, Values: c.Level})
	}
	all = append(all, config.Layer{Source: PresetSource, Values: c.Preset}, inFile("scenario", "config/", s.Config))
	if entry >= 0 {
		all = append(all, inFile("consumer", fmt.Sprintf("consumers/%d/config/", entry), s.Consumers[entry].Config))
	}
	if options.Job != nil {
		all = append(all, *options.Job)
	}
	return append(all, config.Layer{Source: "--set", Values: options.Set})
}

func (sub *subject) build() (err error) {
	if sub.settings, err = config.Resolve(sub.consumer.Keys, sub.allKeys, sub.layers...); err == nil {
		sub.program, err = sub.consumer.Build(sub.settings)
	}
	if p := &sub.program; err == nil && (p.Main == nil || p.Interval <= 0 || p.Quiet < 2*p.Interval) {
		return fmt.Errorf("the program of %s needs a Main, an Interval, and a Quiet of at least two intervals", sub.name)
	}
	return err
}

func (sub *subject) checkStartOffsets(s *spec.Scenario) error {
	for _, p := range sub.program.StartOffsets {
		if int(p.Index) >= s.Topics[p.Topic] {
			return sub.settings.Errorf(history.StartOffsets, "a start offset is given for %v, which the scenario does not have; check `topics`", p.Partition)
		}
	}
	return nil
}

func (sub *subject) record(ctx context.Context, s *spec.Scenario, steps bool) (*history.History, error) {
	run := sub.options.World
	if run == nil {
		run = virtual.Run
	}
	return run(ctx, s, &sub.program, world.RunOptions{Store: sub.options.Store, Steps: steps})
}
