package wal

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/offsetlab/offsetlab/sim/world"
)

// A segment is one file of a log. It takes the writes of [start, end], in ms.
type segment struct {
	name       string
	start, end int64
}

func newSegment(prefix string, start, end int64) segment {
	return segment{prefix + "log-" + strconv.FormatInt(start, 10) + "-" + strconv.FormatInt(end, 10), start, end}
}

// listSegments returns a log's segments, oldest first, and ignores other files.
func listSegments(files world.Files, prefix string) ([]segment, error) {
	names, err := files.List()
	var segments []segment
	for _, name := range names {
		times, ours := strings.CutPrefix(name, prefix+"log-")
		from, to, _ := strings.Cut(times, "-")
		start, startErr := strconv.ParseInt(from, 10, 64)
		end, endErr := strconv.ParseInt(to, 10, 64)
		if ours && startErr == nil && endErr == nil {
			segments = append(segments, segment{name, start, end})
		}
	}
	slices.SortStableFunc(segments, func(a, b segment) int { return cmp.Compare(a.start, b.start) })
	return segments, err
}
