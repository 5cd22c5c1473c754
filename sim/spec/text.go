package spec

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	durationTerm = regexp.MustCompile(`^([0-9]+(?:\.[0-9]*)?|\.[0-9]+) *(\pL+) *`)
	wholeNumber  = regexp.MustCompile(`^[-+]?[0-9]+(_[0-9]+)*$`)
	errDuration  = errors.New("write a number and a unit, such as 500ms, 5s, 2min or 1h30m")
	errTooLarge  = errors.New("it is too large")
)

// goUnits maps the ways to write a unit onto Go's. Days are multiplied out.
var goUnits = map[string]string{
	"ns": "ns", "us": "us", "µs": "us", "μs": "us",
	"ms": "ms", "millisecond": "ms", "milliseconds": "ms",
	"s": "s", "sec": "s", "secs": "s", "second": "s", "seconds": "s",
	"m": "m", "min": "m", "mins": "m", "minute": "m", "minutes": "m",
	"h": "h", "hour": "h", "hours": "h",
	"d": "d", "day": "d", "days": "d",
}

// ParseDuration reads a time in Go's syntax (1m30s) or Spark's (2min, 5 s,
// 1d). Only 0 may lack a unit. The error says what a good value looks like,
// and does not repeat the text.
func ParseDuration(text string) (time.Duration, error) {
	rest, negative := strings.CutPrefix(strings.ToLower(strings.TrimSpace(text)), "-")
	if rest == "0" {
		return 0, nil
	}
	var total time.Duration
	for more := true; more; more = rest != "" {
		term := durationTerm.FindStringSubmatch(rest)
		if term == nil || goUnits[term[2]] == "" {
			return 0, errDuration
		}
		unit, factor := goUnits[term[2]], time.Duration(1)
		if unit == "d" {
			unit, factor = "h", 24
		}
		d, err := time.ParseDuration(term[1] + unit)
		if err != nil || d > (math.MaxInt64-total)/factor {
			return 0, errTooLarge
		}
		total += d * factor
		rest = rest[len(term[0]):]
	}
	if negative {
		return -total, nil
	}
	return total, nil
}

// ParseInt reads a whole decimal number, whose digits may be grouped as in
// 1_000. Its error is like that of ParseDuration.
func ParseInt(text string) (int64, error) {
	text = strings.TrimSpace(text)
	if !wholeNumber.MatchString(text) {
		return 0, errors.New("write a whole number, such as 300 or 1_000")
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(text, "_", ""), 10, 64)
	if err != nil {
		return 0, errTooLarge
	}
	return n, nil
}

// FormatDuration writes a time in seconds, as in 80s or 0.25s. Every report,
// error and scenario file does, so that times can be compared at a glance.
func FormatDuration(d time.Duration) string {
	if d < 0 {
		return "-" + FormatDuration(-max(d, -math.MaxInt64))
	}
	text := fmt.Sprintf("%d.%09d", d/time.Second, d%time.Second)
	return strings.TrimSuffix(strings.TrimRight(text, "0"), ".") + "s"
}

// texts converts a list of enum values.
func texts[T ~string](values []T) []string {
	out := make([]string, len(values))
	for i, v := range values {
		out[i] = string(v)
	}
	return out
}
