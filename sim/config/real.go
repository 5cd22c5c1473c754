package config

import (
	"slices"
	"strings"
)

// A realSetting is one of Spark's or Kafka's own.
type realSetting struct {
	// name ends in * for an open family.
	name string
	// risk says how the setting can change an outcome. It is empty for one
	// that cannot.
	risk string
	// harmless lists the values that change nothing.
	harmless []string
}

func (s realSetting) isHarmless(text string) bool {
	return text == "" || slices.ContainsFunc(s.harmless, func(h string) bool { return strings.EqualFold(h, text) })
}

// lookUp finds a real setting by its own name or, failing that, its family.
func lookUp(written string) (realSetting, bool) {
	for _, s := range catalogue {
		if sameName(s.name, written) {
			return s, true
		}
	}
	for _, s := range catalogue {
		prefix, open := strings.CutSuffix(s.name, "*")
		if open && strings.HasPrefix(strings.TrimPrefix(written, kafkaPrefix), prefix) {
			s.name = written
			return s, true
		}
	}
	return realSetting{}, false
}

// kafkaPrefix marks a consumer setting among the options of a Structured Streaming source.
const kafkaPrefix = "kafka."

// sameName reports whether written is a way to write name. As in Spark, the
// options of a source, which have no dots, are read in any letter case.
func sameName(name, written string) bool {
	if !strings.Contains(name, ".") {
		return strings.EqualFold(name, written)
	}
	return name == written || name == strings.TrimPrefix(written, kafkaPrefix)
}

func realNames() []string {
	var names []string
	for _, s := range catalogue {
		if !strings.HasSuffix(s.name, "*") {
			names = append(names, s.name)
		}
	}
	return names
}
