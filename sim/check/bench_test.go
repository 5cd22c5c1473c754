package check_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// trial is a run on three partitions that is killed half way: before a commit
// if it repeats, and otherwise after it.
func trial(batches int, batchSize int64, repeats bool) *history.History {
	h := &history.History{
		Streams: []history.Partition{orders(0), orders(1), orders(2)},
		Places:  []history.Place{{Name: history.Kafka}},
		Reset:   history.FromEarliest,
	}
	add := func(e history.Event) {
		e.At, e.Actor = time.Duration(len(h.Events))*time.Millisecond, history.Driver
		h.Add(e)
	}
	all := func(offset int64) (positions []history.Position) {
		for _, p := range h.Streams {
			positions = append(positions, history.Position{Partition: p, Offset: offset})
		}
		return positions
	}
	var from int64
	each := func(kinds ...history.Kind) {
		for _, kind := range kinds {
			for i, p := range h.Streams {
				add(history.Event{
					Kind: kind, IDs: []history.Span{ids(i, from, from+batchSize)},
					Ranges: []history.Range{{Partition: p, From: from, Until: from + batchSize}},
				})
			}
		}
	}
	for batch := range batches {
		each(history.Produce)
		if batch == batches/2 {
			if repeats {
				each(history.Fetch, history.Output)
			}
			add(history.Event{Kind: history.Exit, Name: history.Killed})
			add(history.Event{Kind: history.Start})
			add(history.Event{Kind: history.Resume, Name: history.Kafka, Positions: all(from)})
		}
		each(history.Fetch, history.Output)
		from += batchSize
		add(history.Event{Kind: history.Commit, Name: history.Kafka, Positions: all(from)})
	}
	add(history.Event{Kind: history.End, Name: history.Drained})
	return h
}

// fragmented outputs every other record in random order, some of them twice,
// while a WAL holds the rest and the position moves on.
func fragmented(events int) *history.History {
	n := int64(events / 4)
	h := &history.History{Streams: []history.Partition{orders(0)}, Places: []history.Place{{Name: history.Kafka}}}
	h.Add(history.Event{Kind: history.Produce, IDs: []history.Span{ids(0, 0, 2*n)}, Ranges: []history.Range{{Partition: orders(0), Until: 2 * n}}})
	random := rand.New(rand.NewPCG(1, 2))
	one := func(kind history.Kind, seq int64) {
		h.Add(history.Event{Kind: kind, IDs: []history.Span{ids(0, seq, seq+1)}})
	}
	for i, record := range random.Perm(int(n)) {
		one(history.Output, 2*int64(record))
		one(history.Output, 2*random.Int64N(n))
		one(history.Retain, 2*int64(record)+1)
		h.Add(history.Event{Kind: history.Commit, Name: history.Kafka, Positions: []history.Position{{Partition: orders(0), Offset: 2 * int64(i+1)}}})
	}
	h.Add(history.Event{Kind: history.Retained})
	h.Add(history.Event{Kind: history.End, Name: history.Drained})
	return h
}

func BenchmarkJudge(b *testing.B) {
	for _, bench := range []struct {
		name string
		h    *history.History
		want check.Verdict
	}{
		{"million-records", trial(1, 333_334, false), check.Clean},
		{"clean", trial(10, 10, false), check.Clean},
		{"clean", trial(250, 10, false), check.Clean},
		{"duplicates", trial(10, 10, true), check.Duplicates},
		{"duplicates", trial(250, 10, true), check.Duplicates},
		{"fragmented", fragmented(20_000), check.Loses},
		{"fragmented", fragmented(200_000), check.Loses},
	} {
		b.Run(fmt.Sprintf("%s/events=%d", bench.name, len(bench.h.Events)), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if got := check.Judge(bench.h).Verdict; got != bench.want {
					b.Fatalf("got %s, want %s", got, bench.want)
				}
			}
		})
	}
}
