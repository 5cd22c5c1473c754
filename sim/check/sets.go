package check

import (
	"slices"
	"sort"

	"github.com/offsetlab/offsetlab/sim/history"
)

type (
	id   = history.ID
	span = history.Span
	set  = history.Set
)

// A growingSet is a set that stays cheap to add to however fragmented it is:
// its spans lie in chunks, so an insertion moves one chunk at most.
type growingSet struct{ chunks []set }

const maxChunk = 256

// chunkOf finds the first chunk that reaches at, or else the last.
func (g *growingSet) chunkOf(at id) int {
	return sort.Search(len(g.chunks)-1, func(i int) bool {
		chunk := g.chunks[i]
		return chunk[len(chunk)-1].Until >= at
	})
}

// add returns how many of the ids were new.
func (g *growingSet) add(s span) (added int64) {
	if s.From >= s.Until {
		return 0
	}
	if len(g.chunks) == 0 {
		g.chunks = append(g.chunks, make(set, 0, 4))
	}
	c := g.chunkOf(s.From)
	next := c + 1
	for ; next < len(g.chunks) && g.chunks[next][0].From <= s.Until; next++ {
		g.chunks[c] = append(g.chunks[c], g.chunks[next]...)
	}
	if next > c+1 {
		g.chunks = slices.Delete(g.chunks, c+1, next)
	}
	added = g.chunks[c].Add(s)
	if chunk := g.chunks[c]; len(chunk) > maxChunk {
		half := len(chunk) / 2
		g.chunks[c] = chunk[:half]
		g.chunks = slices.Insert(g.chunks, c+1, slices.Clone(chunk[half:]))
	}
	return added
}

func (g *growingSet) addAll(spans []span) {
	for _, s := range spans {
		g.add(s)
	}
}

// run reports whether the set holds at, and up to where the answer is the same.
func (g *growingSet) run(at id) (until id, held bool) {
	if len(g.chunks) == 0 {
		return noID, false
	}
	return runOf(g.chunks[g.chunkOf(at+1)], at)
}

// insert adds a span, and first shows visit its pieces in order, each either
// held already or new.
func (g *growingSet) insert(s span, visit func(piece span, held bool)) {
	for at := s.From; at < s.Until; {
		until, held := g.run(at)
		until = min(until, s.Until)
		visit(span{From: at, Until: until}, held)
		at = until
	}
	g.add(s)
}

// flat returns the spans. They are valid until the next add.
func (g *growingSet) flat() set {
	if len(g.chunks) == 1 {
		return g.chunks[0]
	}
	return slices.Concat(g.chunks...)
}

// noID is above every id.
const noID = ^id(0)

// runOf is growingSet.run for a plain set.
func runOf(s set, at id) (until id, held bool) {
	i := sort.Search(len(s), func(i int) bool { return s[i].Until > at })
	switch {
	case i == len(s):
		return noID, false
	case s[i].From > at:
		return s[i].From, false
	}
	return s[i].Until, true
}

// sift returns the ids of a that b holds, or those that it does not.
func sift(a, b set, wantHeld bool) set {
	return siftBy(a, func(at id) (id, bool) { return runOf(b, at) }, wantHeld)
}

// sift returns the ids of a that g holds, or those that it does not.
func (g *growingSet) sift(a set, wantHeld bool) set { return siftBy(a, g.run, wantHeld) }

func siftBy(a set, run func(at id) (until id, held bool), wantHeld bool) (kept set) {
	for _, s := range a {
		for at := s.From; at < s.Until; {
			until, held := run(at)
			until = min(until, s.Until)
			if held == wantHeld {
				kept = append(kept, span{From: at, Until: until})
			}
			at = until
		}
	}
	return kept
}

func both(a, b set) set {
	if len(b) == 0 {
		return nil
	}
	return sift(a, b, true)
}

// minus may return a itself.
func minus(a set, others ...set) set {
	for _, b := range others {
		if len(b) > 0 {
			a = sift(a, b, false)
		}
	}
	return a
}

// A tally tells the ids that came once from those that came again.
type tally struct{ seen, again growingSet }

func (t *tally) addAll(spans []span) {
	for _, s := range spans {
		t.seen.insert(s, func(piece span, held bool) {
			if held {
				t.again.add(piece)
			}
		})
	}
}
