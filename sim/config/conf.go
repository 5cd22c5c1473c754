package config

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/offsetlab/offsetlab/internal/textfile"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// ReadConf reads a real job's spark-defaults.conf, Java properties file or
// spark-submit command, which may stand in a shell script.
// known are the keys of every consumer on offer. Settings that cannot matter
// are dropped, with a note where one looks misspelt. The layer holds no value
// of an undeclared setting, and its errors quote nothing but a key.
func ReadConf(path string, known []Key) (Layer, error) {
	data, err := textfile.Read(path, spec.MaxFileSize)
	if err != nil {
		return Layer{}, err
	}
	if len(data) > spec.MaxFileSize {
		return Layer{}, fmt.Errorf("%s: the file is larger than the limit of %d KiB; keep only the job's settings", path, spec.MaxFileSize>>10)
	}
	text, err := textfile.Decode(data)
	if err != nil || strings.ContainsRune(text, 0) {
		return Layer{}, fmt.Errorf("%s: the file is not text; save it as UTF-8", path)
	}
	text = typography.Replace(text)
	if err := refuseCode(path, text, known); err != nil {
		return Layer{}, err
	}
	layer := Layer{Source: path}
	var settings []assignment
	isScript := submitLine.MatchString(text)
	if isScript {
		settings, layer.Notes = readScript(path, text, known)
	} else {
		for number, line := range logicalLines(text) {
			settings = append(settings, readProperty(number, line))
		}
	}
	values, lines := spec.Config{}, map[string]int{}
	for _, a := range settings {
		earlier, repeated := values[a.key]
		if isScript && repeated && earlier != a.value && matters(a.key, known) {
			return Layer{}, fmt.Errorf("%s:%d: %s has another value on line %d; keep the one that the job uses", path, a.line, a.key, lines[a.key])
		}
		values[a.key], lines[a.key] = a.value, a.line
		if _, declared := findKey(known, a.key); declared {
			if strings.Contains(a.value, "$") {
				return Layer{}, fmt.Errorf("%s:%d: %s comes from a variable whose value this file does not show; write the value", path, a.line, a.key)
			}
		} else if !repeated && len(layer.Notes) < mostNotes {
			if meant, ok := misspelt(a.key, known); ok {
				layer.Notes = append(layer.Notes, fmt.Sprintf("%s:%d: %.80q is ignored; did you mean %q?", path, a.line, a.key, meant))
			}
		}
	}
	layer.Values = Scrub(values, known)
	if len(layer.Values) == 0 {
		layer.Notes = append(layer.Notes, path+" has no setting that bears on lost or repeated records")
	}
	layer.Blame = func(key string, err error) error {
		if bad, ok := errors.AsType[*valueError](err); ok {
			err = fmt.Errorf("bad value for %s; %w", bad.key, bad.advice)
		}
		return fmt.Errorf("%s:%d: %w", path, lines[key], err)
	}
	return layer, nil
}

// typography undoes what a web page does to a command, which would hide its settings.
var typography = strings.NewReplacer("\u00a0", " ", "–", "--", "—", "--", "“", `"`, "”", `"`, "‘", "'", "’", "'")

// mostNotes bounds the notes on one file.
const mostNotes = 50

// An assignment is a setting as one line of a file has it.
type assignment struct {
	line       int
	key, value string
}

func readProperty(number int, line string) assignment {
	parts := property.FindStringSubmatch(line)
	return assignment{number, unescape(parts[1]), strings.TrimSpace(unescape(parts[2]))}
}

// matters reports whether a setting can change a verdict.
func matters(key string, known []Key) bool {
	_, declared := findKey(known, key)
	setting, _ := lookUp(key)
	return declared || setting.risk != ""
}

// keyInCode is a quoted name with a value after it, as in Scala, Java, Python and JSON.
var keyInCode = regexp.MustCompile(`^[^#!]*?["']([a-z]+[.A-Z][\w.]+)["']\s*(?:->|[,:=])`)

// refuseCode keeps the settings in a piece of a program from being passed over.
func refuseCode(path, text string, known []Key) error {
	for i, line := range strings.Split(text, "\n") {
		if match := keyInCode.FindStringSubmatch(line); match != nil && matters(match[1], known) {
			return fmt.Errorf("%s:%d: this looks like code or JSON; write it as %s=VALUE, one setting to a line", path, i+1, match[1])
		}
	}
	return nil
}

// hidden replaces a value that is not modelled and not harmless.
const hidden = "hidden"

// Scrub returns values that give the same runs and verdicts and are safe to
// print or save: of the settings that no known key declares, it keeps only
// those that make a verdict inconclusive, and hides their values.
func Scrub(values spec.Config, known []Key) spec.Config {
	var kept spec.Config
	for _, key := range slices.Sorted(maps.Keys(values)) {
		value := values[key]
		if _, declared := findKey(known, key); !declared {
			setting, _ := lookUp(key)
			switch {
			case setting.risk == "":
				continue
			case setting.harmless(strings.TrimSpace(value)):
				// It stays, since it may undo the value of an earlier layer.
				value = ""
			default:
				value = hidden
			}
		}
		if kept == nil {
			kept = spec.Config{}
		}
		kept[key] = value
	}
	return kept
}

// ScrubScenario returns a copy of s with all its settings scrubbed.
func ScrubScenario(s *spec.Scenario, known []Key) *spec.Scenario {
	s = s.Clone()
	s.Config = Scrub(s.Config, known)
	for i, c := range s.Consumers {
		s.Consumers[i].Config = Scrub(c.Config, known)
	}
	return s
}

// The syntax is that of java.util.Properties, which Spark and Kafka both use.
var (
	property = regexp.MustCompile(`^((?:\\.|[^\\=:\s])*)\s*[=:]?(.*)$`)
	escape   = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|[tnrf])|\\(.)`)
)

// logicalLines joins continued lines and drops comments. Each line comes with
// the number at which it starts.
func logicalLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		var joined strings.Builder
		start := 0
		for i, line := range strings.Split(text+"\n", "\n") {
			line = strings.TrimLeft(line, " \t\f")
			if joined.Len() == 0 {
				if line == "" || line[0] == '#' || line[0] == '!' {
					continue
				}
				start = i + 1
			}
			if backslashes := len(line) - len(strings.TrimRight(line, `\`)); backslashes%2 == 1 {
				joined.WriteString(line[:len(line)-1])
				continue
			}
			if !yield(start, joined.String()+line) {
				return
			}
			joined.Reset()
		}
	}
}

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(sequence string) string {
		if escape.FindStringSubmatch(sequence)[1] == "" {
			return sequence[1:]
		}
		r, _, _, _ := strconv.UnquoteChar(sequence, 0)
		return string(r)
	})
}

// ParseSet reads the arguments of --set, each KEY=VALUE. Of two values for a
// key, the later wins.
func ParseSet(pairs []string) (Layer, error) {
	layer := Layer{Source: "--set", Values: spec.Config{}}
	for i, pair := range pairs {
		key, value, ok := strings.Cut(pair, "=")
		key = strings.TrimSpace(key)
		if !ok || key == "" || strings.ContainsAny(key, " \t:") {
			// The argument is not repeated, since it may hold a secret.
			return Layer{}, fmt.Errorf("--set number %d is not KEY=VALUE; write it like --set batch.interval=2s", i+1)
		}
		layer.Values[key] = strings.TrimSpace(value)
	}
	return layer, nil
}
