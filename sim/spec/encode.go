package spec

import (
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// YAML writes the scenario as a file, one line to an entry. Parse reads a
// valid scenario back the same, but for its Name, which is the file's.
func (s *Scenario) YAML() []byte {
	var b []byte
	v := reflect.ValueOf(s).Elem()
	for _, f := range fieldsOf[v.Type()] {
		switch value := v.Field(f.index); {
		case isUnset(value):
		case value.Kind() == reflect.String && prose.MatchString(value.String()):
			b = fmt.Appendf(b, "%s: %s\n", f.name, value)
		case value.Kind() == reflect.Slice:
			b = fmt.Appendf(b, "%s:\n  - %s\n", f.name, strings.Join(entries(value), "\n  - "))
		case value.Kind() == reflect.Map && f.name != "topics":
			b = fmt.Appendf(b, "%s:\n  %s\n", f.name, strings.Join(entries(value), "\n  "))
		default:
			b = fmt.Appendf(b, "%s: %s\n", f.name, flow(value))
		}
	}
	return b
}

func isUnset(v reflect.Value) bool {
	return v.IsZero() || (v.Kind() == reflect.Map || v.Kind() == reflect.Slice) && v.Len() == 0
}

// flow writes a value on one line.
func flow(v reflect.Value) string {
	switch x := v.Interface().(type) {
	case time.Duration:
		return FormatDuration(x)
	case Expectation:
		return "{" + strings.Join(x.entries(), ", ") + "}"
	case Consumer:
		if x.Like == "" && len(x.Config) == 0 {
			return quote(x.Name)
		}
	}
	switch v.Kind() {
	case reflect.Pointer:
		return flow(v.Elem())
	case reflect.String:
		return quote(v.String())
	case reflect.Slice:
		return "[" + strings.Join(entries(v), ", ") + "]"
	case reflect.Map, reflect.Struct:
		return "{" + strings.Join(entries(v), ", ") + "}"
	}
	return fmt.Sprint(v.Interface())
}

// entries writes the items of a slice, or the pairs of a map or struct.
func entries(v reflect.Value) []string {
	var out []string
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			out = append(out, flow(v.Index(i)))
		}
	case reflect.Map:
		keys := v.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			value := flow(v.MapIndex(key))
			if config, ok := v.Interface().(Config); ok && literal.MatchString(config[key.String()]) {
				value = config[key.String()]
			}
			out = append(out, flow(key)+": "+value)
		}
	default:
		for _, f := range fieldsOf[v.Type()] {
			if value := v.Field(f.index); !isUnset(value) {
				out = append(out, f.name+": "+flow(value))
			}
		}
	}
	return out
}

func (e Expectation) entries() []string {
	var out []string
	if e.Verdict != "" {
		out = append(out, "verdict: "+quote(e.Verdict))
	}
	for _, name := range slices.Sorted(maps.Keys(e.Counts)) {
		b := e.Counts[name]
		text := strconv.FormatInt(b.N, 10)
		if b.Op != "" {
			text = strconv.Quote(b.Op + text)
		}
		out = append(out, quote(name)+": "+text)
	}
	if e.Findings != nil {
		out = append(out, "findings: "+flow(reflect.ValueOf(e.Findings)))
	}
	return out
}

// Text that needs no quotes: a word anywhere, prose outside brackets, and a
// literal as the value of a setting.
var (
	word     = regexp.MustCompile(`^[A-Za-z][\w./-]*$`)
	prose    = regexp.MustCompile(`^[A-Za-z][\w.,;'()/-]*( [\w(][\w.,;'()/-]*)+$`)
	literal  = regexp.MustCompile(`^(true|false|[0-9][0-9a-z.]*)$`)
	reserved = regexp.MustCompile(`(?i)^(null|true|false)$`)
)

// quote relies on every escape of Go being one of YAML too.
func quote(text string) string {
	if word.MatchString(text) && !reserved.MatchString(text) {
		return text
	}
	return strconv.Quote(strings.ToValidUTF8(text, "\ufffd"))
}
