package history

import "cmp"

// A Span is the ids in [From, Until).
type Span struct {
	From  ID `json:"from"`
	Until ID `json:"until"`
}

// Len is the number of ids in the span.
func (s Span) Len() int64 { return int64(s.Until - s.From) }

// AppendID adds id to a list of spans, growing the last span where it can.
// Order and repeats are kept.
func AppendID(spans []Span, id ID) []Span {
	if n := len(spans); n > 0 && spans[n-1].Until == id {
		spans[n-1].Until++
		return spans
	}
	return append(spans, Span{id, id + 1})
}

// SpansOf lists ids as spans. Order and repeats are kept.
func SpansOf(ids []ID) (spans []Span) {
	for _, id := range ids {
		spans = AppendID(spans, id)
	}
	return spans
}

// Compare orders spans by their first id, then their last.
func (s Span) Compare(t Span) int {
	return cmp.Or(cmp.Compare(s.From, t.From), cmp.Compare(s.Until, t.Until))
}

// SplitSpans divides a list of spans after its first n ids. It may change spans.
func SplitSpans(spans []Span, n int64) (first, rest []Span) {
	for i, span := range spans {
		if n == 0 {
			return spans[:i:i], spans[i:]
		}
		if n < span.Len() {
			spans[i].From += ID(n)
			return append(spans[:i:i], Span{span.From, spans[i].From}), spans[i:]
		}
		n -= span.Len()
	}
	return spans, nil
}
