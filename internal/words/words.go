// Package words holds the wording that messages and reports share.
package words

import "strconv"

// Count gives "1 record" or "2 records".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.FormatInt(int64(n), 10) + " " + noun
}
