package config

import (
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/sim/spec"
)

// A realSetting is one of Spark's or Kafka's own.
type realSetting struct {
	// name ends in * for an open family.
	name string
	// risk says how the setting can change an outcome, unless its value is
	// harmless. It is empty for a setting that cannot.
	risk     string
	harmless func(text string) bool
}

func (s realSetting) isFamily() bool { return strings.HasSuffix(s.name, "*") }

// lookUp finds a real setting by its own name or, failing that, its family.
func lookUp(written string) (realSetting, bool) {
	i := slices.IndexFunc(catalogue, func(s realSetting) bool { return sameName(s.name, written) })
	if i < 0 {
		bare := strings.TrimPrefix(written, kafkaPrefix)
		i = slices.IndexFunc(catalogue, func(s realSetting) bool {
			return s.isFamily() && strings.HasPrefix(bare, strings.TrimSuffix(s.name, "*"))
		})
	}
	if i < 0 {
		return realSetting{}, false
	}
	return catalogue[i], true
}

// kafkaPrefix marks a consumer setting among the options of a Structured Streaming source.
const kafkaPrefix = "kafka."

// sameName reports whether written is a way to write name. As in Spark, the
// options of a source, which have no dots, are read in any letter case.
func sameName(name, written string) bool {
	if !strings.Contains(name, ".") {
		return strings.EqualFold(name, written)
	}
	return name == written || name == strings.TrimPrefix(written, kafkaPrefix) && !strings.HasPrefix(name, "spark.")
}

func (k Key) answersTo(written string) bool {
	same := func(name string) bool { return sameName(name, written) }
	return same(k.Name) || slices.ContainsFunc(k.Aliases, same)
}

// SameKey reports whether two names are those of one setting.
func SameKey(keys []Key, a, b string) bool {
	key, declared := findKey(keys, a)
	return a == b || declared && key.answersTo(b)
}

func findKey(keys []Key, written string) (Key, bool) {
	for _, k := range keys {
		if k.answersTo(written) {
			return k, true
		}
	}
	return Key{}, false
}

// misspelt finds the setting that an undeclared name was meant to be, among
// those that matter: keys, and real settings with a risk. An open family
// would otherwise hide spark.executor.core.
func misspelt(written string, keys []Key) (string, bool) {
	setting, isReal := lookUp(written)
	if isReal && !setting.isFamily() {
		return "", false
	}
	var names []string
	for _, k := range keys {
		names = append(append(names, k.Name), k.Aliases...)
	}
	for _, s := range catalogue {
		if s.risk != "" {
			names = append(names, s.name)
		}
	}
	// A prefix may be missing, or be one that only the user's own code strips.
	dotted := "." + dots.Replace(strings.ToLower(written))
	for _, name := range names {
		lower := "." + strings.ToLower(name)
		if !isReal && (strings.HasSuffix(lower, dotted) || strings.Contains(name, ".") && strings.HasSuffix(dotted, lower)) {
			return name, true
		}
	}
	return spec.Closest(strings.TrimPrefix(written, kafkaPrefix), names)
}

var dots = strings.NewReplacer("-", ".", "_", ".")

func closestReal(written string) (string, bool) {
	var names []string
	for _, s := range catalogue {
		if !s.isFamily() {
			names = append(names, s.name)
		}
	}
	return spec.Closest(strings.TrimPrefix(written, kafkaPrefix), names)
}
