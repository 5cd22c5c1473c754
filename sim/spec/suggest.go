package spec

import (
	"fmt"
	"strings"
)

// Suggest helps with a word that is not one of options. It gives "did you
// mean ...?" when one is close, else the options, or "" when there are none.
func Suggest(word string, options []string) string {
	const shown = 24
	if best, ok := Closest(word, options); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	switch n := len(options); {
	case n == 0:
		return ""
	case n == 1:
		return "use " + options[0]
	case n > shown:
		return fmt.Sprintf("use one of %s and %d more", strings.Join(options[:shown], ", "), n-shown)
	}
	return "use one of " + strings.Join(options, ", ")
}

// Closest finds the option of which word is most likely a misspelling. Letter
// case and punctuation do not count.
func Closest(word string, options []string) (best string, ok bool) {
	typed := letters(word)
	least := min((len(typed)+2)/4, 3) + 1
	for _, option := range options {
		known := letters(option)
		if max(len(typed)-len(known), len(known)-len(typed)) >= least {
			continue
		}
		if d := editDistance(typed, known); d < least {
			best, least, ok = option, d, true
		}
	}
	return best, ok
}

var punctuation = strings.NewReplacer(".", "", "-", "", "_", "", " ", "")

func letters(word string) []rune { return []rune(punctuation.Replace(strings.ToLower(word))) }

// editDistance counts insertions, deletions, replacements and swaps of neighbours.
func editDistance(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
