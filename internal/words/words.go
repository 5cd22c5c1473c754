// Package words holds the wording that messages and reports share.
package words

import (
	"strconv"
	"strings"
	"unicode"
)

// Count gives "1 record" or "2 records".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}

// OneLine keeps someone else's text on one line, and from steering the terminal.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
