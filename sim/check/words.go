package check

import (
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// maxNamed is how many ranges or positions a sentence names.
const maxNamed = 4

func number(n int64) string { return strconv.FormatInt(n, 10) }

// clock writes a time in seconds, to the millisecond.
func clock(at time.Duration) string {
	return spec.FormatDuration(at.Round(time.Millisecond))
}

func placeName(place string) string {
	switch place {
	case history.Kafka:
		return "Kafka"
	case history.ZooKeeper:
		return "ZooKeeper"
	case history.Checkpoint:
		return "the checkpoint"
	case history.Store:
		return "the offset store"
	}
	return place
}

func actorName(actor string) string {
	switch actor {
	case history.Driver:
		return "the driver"
	case "":
		return "the consumer"
	}
	return actor
}

// list names the first few of n things.
func list(n int, noun string, name func(i int) string) string {
	var text strings.Builder
	for i := range min(n, maxNamed) {
		if i > 0 {
			text.WriteString(", ")
		}
		text.WriteString(name(i))
	}
	if n > maxNamed {
		text.WriteString(" and " + words.Count(n-maxNamed, "more "+noun))
	}
	return text.String()
}

// rangesText writes ranges with both ends included, as in "orders/0 3, 5-9".
func rangesText(ranges []history.Range) string {
	return list(len(ranges), "range", func(i int) string {
		r := ranges[i]
		text := number(r.From)
		if r.Len() > 1 {
			text += "-" + number(r.Until-1)
		}
		if i == 0 || ranges[i-1].Partition != r.Partition {
			text = r.String() + " " + text
		}
		return text
	})
}

// aside puts someone else's words in brackets, on one line of bounded length.
func aside(detail string) string {
	const maxRunes = 200
	runes := []rune(strings.Join(strings.Fields(detail), " "))
	switch {
	case len(runes) == 0:
		return ""
	case len(runes) > maxRunes:
		runes = append(runes[:maxRunes], '…')
	}
	return " (" + string(runes) + ")"
}

// during writes a moment or a period.
func during(from, until time.Duration) string {
	if first, last := clock(from), clock(until); first != last {
		return "between " + first + " and " + last
	}
	return "at " + clock(from)
}

// exitVerb tells how an Exit came about.
func exitVerb(e *history.Event) string {
	switch e.Name {
	case history.Killed:
		return "was killed"
	case history.PowerLost:
		return "lost power"
	case history.Stopped:
		return "was stopped"
	case noteReceiverStopped:
		return "stopped"
	case history.Failed:
		return "failed"
	}
	return "exited"
}
