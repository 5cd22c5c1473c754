package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

func parseBool(text string) (bool, error) {
	choice, err := choiceParser([]string{"true", "false"})(text)
	return choice == "true", err
}

func intParser(least, most int) func(string) (int, error) {
	return func(text string) (int, error) {
		n, err := spec.ParseInt(text)
		if err != nil || n < int64(least) || n > int64(most) {
			if most == math.MaxInt {
				return 0, fmt.Errorf("write a whole number, %d or more", least)
			}
			return 0, fmt.Errorf("write a whole number from %d to %d", least, most)
		}
		return int(n), nil
	}
}

func parseFloat(text string) (float64, error) {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || x < 0 || math.IsInf(x, 0) || math.IsNaN(x) {
		return 0, errors.New("write a number that is not negative, such as 0.2")
	}
	return x, nil
}

// longest keeps sums of times far from overflow. Settings such as
// Long.MaxValue milliseconds mean "never", and read as this.
const longest = 10 * 365 * 24 * time.Hour

func durationParser(unit, least time.Duration) func(string) (time.Duration, error) {
	return func(text string) (time.Duration, error) {
		d, err := spec.ParseDuration(text)
		if n, notBare := spec.ParseInt(text); notBare == nil && unit != 0 {
			most := int64(longest / unit)
			d, err = time.Duration(max(-most, min(n, most)))*unit, nil
		}
		if err == nil && d < least {
			err = fmt.Errorf("write a time of at least %s", spec.FormatDuration(least))
		}
		return min(d, longest), err
	}
}

func choiceParser(choices []string) func(string) (string, error) {
	return func(text string) (string, error) {
		for _, choice := range choices {
			if strings.EqualFold(text, choice) {
				return choice, nil
			}
		}
		return "", errors.New(spec.Suggest(text, choices))
	}
}

// listParser takes items between commas, with or without brackets around them all.
func listParser(choices []string) func(string) ([]string, error) {
	parseItem := choiceParser(choices)
	return func(text string) ([]string, error) {
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			text = text[1 : len(text)-1]
		}
		var list []string
		for item := range strings.SplitSeq(text, ",") {
			choice, err := parseItem(strings.TrimSpace(item))
			if err != nil {
				return nil, err
			}
			list = append(list, choice)
		}
		return list, nil
	}
}
