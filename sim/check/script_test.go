package check_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
)

// parse reads a written-out history of the topic "orders", one event a line:
//
//	TIME [ACTOR:] KIND [NAME] [NUMBERS...] [# DETAIL]
//
// The actor is the driver unless named. A number is a position, or a record or
// an inclusive run such as 3-7, and belongs to partition 0 unless it is written
// as 1/3-7. Produce, fetch, block and abandon take offsets, and the others ids,
// counted from 0 in each partition. Assign takes partitions.
//
// A first line "with ..." lists places, with ? for unread and ! for fixed,
// and the words earliest, latest, upsert and uncommitted. The default is
// "with kafka earliest". The run ends drained unless the script ends it.
func parse(tb testing.TB, script string) *history.History {
	tb.Helper()
	h := &history.History{Streams: []history.Partition{orders(0), orders(1)}}
	script = strings.TrimSpace(script)
	if !strings.HasPrefix(script, "with") {
		script = "with kafka earliest\n" + script
	}
	lines := strings.Split(script, "\n")
	declare(h, strings.Fields(lines[0])[1:])
	var sent [2]int64
	for _, line := range lines[1:] {
		e := parseEvent(tb, line)
		if e.Kind == history.Produce {
			at := e.Ranges[0]
			from := sent[at.Index]
			sent[at.Index] += at.Len()
			e.IDs = []history.Span{ids(int(at.Index), from, from+at.Len())}
		}
		h.Add(e)
	}
	if n := len(h.Events); n == 0 || h.Events[n-1].Kind != history.End {
		h.Add(history.Event{At: time.Minute, Kind: history.End, Name: history.Drained})
	}
	return h
}

func declare(h *history.History, words []string) {
	for _, word := range words {
		switch word {
		case history.FromEarliest, history.FromLatest:
			h.Reset = word
		case "upsert":
			h.Upsert = true
		case "uncommitted":
			h.ReadUncommitted = true
		default:
			h.Places = append(h.Places, history.Place{
				Name: strings.TrimRight(word, "?!"), Unread: strings.HasSuffix(word, "?"), Fixed: strings.HasSuffix(word, "!"),
			})
		}
	}
}

func parseEvent(tb testing.TB, line string) history.Event {
	tb.Helper()
	line, detail, _ := strings.Cut(line, " # ")
	words := strings.Fields(line)
	at, err := time.ParseDuration(words[0])
	if err != nil {
		tb.Fatal(err)
	}
	e := history.Event{At: at, Actor: history.Driver, Detail: detail}
	if actor, named := strings.CutSuffix(words[1], ":"); named {
		e.Actor, words = actor, words[1:]
	}
	if e.Kind = history.Kind(words[1]); e.Kind == history.Observe {
		e.Actor = ""
	}
	for _, word := range words[2:] {
		if word[0] > '9' {
			e.Name = word
			continue
		}
		partition, from, until := parseRun(tb, word)
		switch e.Kind {
		case history.Produce, history.Marker, history.Fetch, history.Block, history.Plan, history.Abandon:
			e.Ranges = append(e.Ranges, history.Range{Partition: orders(partition), From: from, Until: until})
		case history.Delete, history.Exempt, history.Resume, history.Commit, history.Observe:
			e.Positions = append(e.Positions, history.Position{Partition: orders(partition), Offset: from})
		case history.Assign:
			e.Positions = append(e.Positions, history.Position{Partition: orders(int(from))})
		default:
			e.IDs = append(e.IDs, ids(partition, from, until))
		}
	}
	return e
}

func parseRun(tb testing.TB, word string) (partition int, from, until int64) {
	tb.Helper()
	word, second := strings.CutPrefix(word, "1/")
	if second {
		partition = 1
	}
	first, last, isRun := strings.Cut(word, "-")
	if !isRun {
		last = first
	}
	number := func(digits string) int64 {
		n, err := strconv.ParseInt(digits, 10, 64)
		if err != nil {
			tb.Fatal(err)
		}
		return n
	}
	return partition, number(first), number(last) + 1
}

func orders(index int) history.Partition {
	return history.Partition{Topic: "orders", Index: int32(index)}
}

func ids(stream int, from, until int64) history.Span {
	return history.Span{From: history.NewID(stream, from), Until: history.NewID(stream, until)}
}
