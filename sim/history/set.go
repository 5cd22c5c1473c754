package history

import (
	"slices"
	"sort"
)

// A Set holds ids as spans that are in order and do not touch.
type Set []Span

// Add puts a span's ids in the set and returns how many of them were new.
func (s *Set) Add(span Span) (added int64) {
	if span.From >= span.Until {
		return 0
	}
	set := *s
	first := sort.Search(len(set), func(i int) bool { return set[i].Until >= span.From })
	end, held := first, int64(0)
	for ; end < len(set) && set[end].From <= span.Until; end++ {
		held += set[end].Len()
		span = Span{min(span.From, set[end].From), max(span.Until, set[end].Until)}
	}
	if end == first+1 {
		set[first] = span
	} else {
		*s = slices.Replace(set, first, end, span)
	}
	return span.Len() - held
}

// Len is the number of ids in the set.
func (s Set) Len() (n int64) {
	for _, span := range s {
		n += span.Len()
	}
	return n
}
