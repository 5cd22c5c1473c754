package history

import "cmp"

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
