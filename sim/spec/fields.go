package spec

import (
	"reflect"
	"strings"
)

// A field is one that a file can hold. It is declared by the struct tag
// spec:"NAME", with ",nonzero" where Go's zero stands for a default, so that a
// file that says 0 would not get what it says.
type field struct {
	name    string
	index   int
	nonzero bool
}

var fieldsOf = map[reflect.Type][]field{}

func init() {
	for _, v := range []any{Scenario{}, Traffic{}, Consumer{}, Fault{}} {
		t := reflect.TypeOf(v)
		for i := range t.NumField() {
			if tag, ok := t.Field(i).Tag.Lookup("spec"); ok {
				name, nonzero := strings.CutSuffix(tag, ",nonzero")
				fieldsOf[t] = append(fieldsOf[t], field{name, i, nonzero})
			}
		}
	}
}

// CountNames lists the counts that an expectation can bound.
func CountNames() []string {
	return []string{"produced", "owed", "lost", "stalled", "expired", "skipped", "duplicated", "phantom", "reordered"}
}

// VerdictNames lists the verdicts that can be expected.
func VerdictNames() []string {
	return []string{"loses", "phantoms", "inconclusive", "stalls", "expires", "duplicates", "not-applicable", "clean"}
}

// FindingNames lists the kinds of finding that can be expected.
func FindingNames() []string {
	return []string{"ahead", "behind", "rewind", "non-owner", "missing", "beyond-end", "diverged"}
}

// Examples for suggestions.
const (
	exampleTopics  = "topics: {orders: 3}"
	exampleTraffic = "traffic: [{topic: orders, records: 300}]"
)

// examples shows a good value for what is not a scalar.
var examples = map[reflect.Type]string{
	reflect.TypeFor[Scenario]():               exampleTopics,
	reflect.TypeFor[map[string]int]():         "{orders: 3}, each topic with its number of partitions",
	reflect.TypeFor[[]Traffic]():              "[{topic: orders, records: 300}]",
	reflect.TypeFor[Traffic]():                "{topic: orders, records: 300}",
	reflect.TypeFor[Config]():                 "{batch.interval: 5s}, with a colon and a space after each name",
	reflect.TypeFor[[]Consumer]():             "[receiver, direct-auto]",
	reflect.TypeFor[Consumer]():               "{name: mine, like: direct-auto}",
	reflect.TypeFor[[]Fault]():                "[{do: kill, at: 10s}]",
	reflect.TypeFor[Fault]():                  "{do: kill, at: 10s}",
	reflect.TypeFor[map[string]Expectation](): "{direct-auto: {lost: 0}}",
	reflect.TypeFor[Expectation]():            "{lost: 0, verdict: clean}",
	reflect.TypeFor[[]string]():               "[ahead, rewind], or [] for none",
}

// guesses maps words that people try to those that the format has.
var guesses = map[string]string{
	"description": "about", "url": "link", "settings": "config", "conf": "config", "timeout": "limit",
	"action": "do", "type": "do", "kind": "do", "time": "at", "when": "at", "start": "at",
	"duration": "for", "delay": "by", "downtime": "down", "offset": "below",
	"count": "records", "messages": "records", "base": "like", "extends": "like",
	"crash": "kill", "restart": "stop", "shutdown": "stop", "error": "fail",
	"write": "output", "poll": "fetch", "loss": "lost", "duplicates": "duplicated",
}

// suggestWord is Suggest for the format's own words.
func suggestWord(word string, options []string) string {
	for _, option := range options {
		if guesses[word] == option {
			word = option
		}
	}
	return Suggest(word, options)
}
