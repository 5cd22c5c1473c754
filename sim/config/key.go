// Package config turns a scenario's settings, written as Spark and Kafka
// write them, into typed values for one consumer.
package config

import "time"

// A Key declares one setting that a consumer models.
type Key struct {
	Name string
	// Aliases are other real names of the same setting.
	Aliases []string
	// Default is what Spark or Kafka use when nothing is set. Empty means
	// unset, which reads as the zero value.
	Default string
	About   string

	parse func(text string) (any, error)
}

// A Typed key reads its value from Settings.
type Typed[T any] struct{ Key }

// Get returns the key's effective value. The consumer must have declared the key.
func (k Typed[T]) Get(s *Settings) T {
	value, _ := s.value(k.Name).(T)
	return value
}

// IsSet reports whether the key has a value, from any source.
func (k Typed[T]) IsSet(s *Settings) bool { return s.value(k.Name) != nil }

// Custom declares a key with a parser of its own. The parser's error says
// what a good value looks like.
func Custom[T any](k Key, parse func(text string) (T, error)) Typed[T] {
	k.parse = func(text string) (any, error) { return parse(text) }
	return Typed[T]{k}
}

// Bool declares a key that is true or false.
func Bool(k Key) Typed[bool] { return Custom(k, parseBool) }

// Int declares a whole number in [least, most].
func Int(k Key, least, most int) Typed[int] { return Custom(k, intParser(least, most)) }

// Float declares a finite number that is not negative.
func Float(k Key) Typed[float64] { return Custom(k, parseFloat) }

// Duration declares a time of at least least, in Spark's or Go's syntax. A
// bare number counts in unit; with a zero unit, only 0 may be bare.
func Duration(k Key, unit, least time.Duration) Typed[time.Duration] {
	return Custom(k, durationParser(unit, least))
}

// Choice declares a key that is one of choices, in any letter case.
func Choice(k Key, choices ...string) Typed[string] { return Custom(k, choiceParser(choices)) }

// List declares a non-empty list of choices.
func List(k Key, choices ...string) Typed[[]string] { return Custom(k, listParser(choices)) }
