package spec

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// An Error is a mistake in a scenario.
type Error struct {
	// File is empty for a Go literal. Line and Column count from 1, and are 0
	// when the mistake has no place in a file.
	File         string
	Line, Column int
	// Path names the place in the scenario, as in Scenario.Errorf.
	Path       string
	Cause      string
	Suggestion string
	// Excerpt is the source line, with a caret on a line below it. The values
	// of settings are left out, since they may be secrets.
	Excerpt string

	wrapped error
}

func (e *Error) Error() string {
	var b strings.Builder
	if e.Line > 0 {
		fmt.Fprintf(&b, "%s:%d:%d: ", e.File, e.Line, e.Column)
	} else {
		for _, place := range []string{e.File, e.Path} {
			if place != "" {
				b.WriteString(place + ": ")
			}
		}
	}
	b.WriteString(e.Cause)
	if e.Suggestion != "" {
		b.WriteString("; " + e.Suggestion)
	}
	if e.Excerpt != "" {
		b.WriteString("\n" + e.Excerpt)
	}
	return b.String()
}

// Unwrap returns what Errorf wrapped with %w.
func (e *Error) Unwrap() error { return e.wrapped }

// Errorf returns an *Error that blames a place in the scenario. The path
// holds field names, keys and list indexes from 0, such as consumers/1/like
// or config/batch.interval. If the file lacks that place, the nearest one
// around it is blamed. What follows the first "; " becomes the suggestion.
func (s *Scenario) Errorf(path, format string, args ...any) error {
	e := s.Origin.errorf(s.Origin.find(path), format, args...)
	e.Path = path
	return e
}

// An Origin is the text that a scenario was read from. It never changes.
type Origin struct {
	file string
	text string
	root *node
}

// Equal is always true, so that go-cmp compares scenarios by content alone.
func (*Origin) Equal(*Origin) bool { return true }

type position struct{ line, column int }

func (o *Origin) errorf(at position, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	e := &Error{wrapped: err}
	e.Cause, e.Suggestion, _ = strings.Cut(err.Error(), "; ")
	if o == nil {
		return e
	}
	e.File = o.file
	if lines := strings.Split(o.text, "\n"); at.line > 0 {
		e.Line, e.Column = min(at.line, len(lines)), max(at.column, 1)
		e.Excerpt = excerpt(lines[e.Line-1], e.Line, e.Column)
		if advice := pastingAdvice(lines[e.Line-1]); advice != "" {
			e.Suggestion = strings.TrimSuffix(advice+", or "+e.Suggestion, ", or ")
		}
	}
	return e
}

// pastingAdvice names what a line may have picked up from a web page or a chat.
func pastingAdvice(line string) string {
	switch {
	case strings.HasPrefix(line, "```"):
		return "remove the ``` lines"
	case strings.ContainsRune(line, '\u00a0'):
		return "replace the no-break spaces on this line with plain ones"
	case strings.ContainsAny(line, "“”‘’"):
		return "replace the curly quotes on this line with straight ones"
	}
	return ""
}

// find gives the position of a field's value, or of a key that the user chose.
func (o *Origin) find(path string) position {
	if o == nil || o.root == nil {
		return position{}
	}
	blameKey := strings.Contains(path, "config/") || strings.HasPrefix(path, "expect/") && strings.Count(path, "/") == 1
	var at position
	if !strings.Contains(path, "/") {
		at = o.root.position
	}
	for n := o.root; path != ""; {
		var key *node
		key, n, path = n.child(path)
		if n == nil {
			break
		}
		at = n.position
		if key != nil && (blameKey || n.shape != scalar) {
			at = key.position
		}
	}
	return at
}

// child follows the first element of path. A key may itself hold slashes.
func (n *node) child(path string) (key, value *node, rest string) {
	first, rest, _ := strings.Cut(path, "/")
	if i, err := strconv.Atoi(first); err == nil && i >= 0 && i < len(n.items) {
		return nil, n.items[i], rest
	}
	if p, ok := n.get(path); ok {
		return p.key, p.value, ""
	}
	for _, p := range n.pairs {
		if rest, ok := strings.CutPrefix(path, p.key.text+"/"); ok {
			return p.key, p.value, rest
		}
	}
	return nil, nil, ""
}

// settingName matches what comes before a value that may be a secret.
var settingName = regexp.MustCompile(`(?i)["']?(\b[a-z][\w-]*(\.[\w-]+)+|\w*(password|secret|token|credential)\w*)["']?(\s*[:=]|\s)`)

// hideValue cuts text after the first name of a setting in it.
func hideValue(text string) string {
	if m := settingName.FindStringIndex(text); m != nil {
		return strings.TrimRight(text[:m[1]], " ") + " ..."
	}
	return text
}

func excerpt(line string, number, column int) string {
	const margin = 70
	runes := []rune(strings.Map(printable, line))
	cut := min(column-1, len(runes))
	before, after := string(runes[:cut]), string(runes[cut:])
	if settingName.MatchString(before) {
		before = hideValue(before) + " "
		if m := settingName.FindStringIndex(after); m == nil || m[0] > 0 {
			after = ""
		}
	}
	after = hideValue(after)
	if r := []rune(before); len(r) > margin {
		before = "..." + string(r[len(r)-margin:])
	}
	if r := []rune(after); len(r) > margin {
		after = string(r[:margin]) + "..."
	}
	gutter := fmt.Sprintf("%5d", number)
	return fmt.Sprintf("%s | %s%s\n%*s | %*s^", gutter, before, after, len(gutter), "", len([]rune(before)), "")
}

// printable keeps a file's control characters away from the terminal.
func printable(r rune) rune {
	switch {
	case r == '\t':
		return '→'
	case !unicode.IsGraphic(r):
		return unicode.ReplacementChar
	}
	return r
}
