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

// ReadConf reads a real job's spark-defaults.conf or Java properties file.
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
	layer := Layer{Source: path}
	values, lines := spec.Config{}, map[string]int{}
	for number, line := range logicalLines(text) {
		parts := property.FindStringSubmatch(line)
		key := unescape(parts[1])
		if strings.HasPrefix(key, "--") || strings.HasSuffix(key, "spark-submit") {
			return Layer{}, fmt.Errorf("%s:%d: this is a command line, not a setting; write each setting as KEY=VALUE on a line of its own", path, number)
		}
		values[key], lines[key] = strings.TrimSpace(unescape(parts[2])), number
		if _, declared := findKey(known, key); declared {
			continue
		}
		if meant, ok := misspelt(key, known); ok {
			layer.Notes = append(layer.Notes, fmt.Sprintf("%s:%d: %.80q is ignored; did you mean %q?", path, number, key, meant))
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
