package remote

import (
	"errors"
	"iter"
	"strconv"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
)

// Advance returns the positions that ranges lead to, or store.ErrRangeRefused
// if one of them does not follow on from what is stored.
func Advance(stored []history.Position, ranges []store.Advance) ([]history.Position, error) {
	offsets := make(map[history.Partition]int64, len(stored))
	for _, p := range stored {
		offsets[p.Partition] = p.Offset
	}
	next := make([]history.Position, len(ranges))
	for i, r := range ranges {
		if offset, found := offsets[r.Partition]; !r.Follows(offset, found) {
			return nil, store.ErrRangeRefused
		}
		next[i] = history.Position{Partition: r.Partition, Offset: r.Until}
	}
	return next, nil
}

// batchSize keeps a statement near 100 KB, well within servers' packet limits.
const batchSize = 5000

// Batches yields the ids in spans, as many at a time as suit one statement.
// The slice is reused.
func Batches(spans []history.Span) iter.Seq[[]history.ID] {
	return func(yield func([]history.ID) bool) {
		var batch []history.ID
		for _, span := range spans {
			for id := span.From; id < span.Until; id++ {
				batch = append(batch, id)
				if len(batch) < batchSize {
					continue
				}
				if !yield(batch) {
					return
				}
				batch = batch[:0]
			}
		}
		if len(batch) > 0 {
			yield(batch)
		}
	}
}

// ParsePosition reads a position that a server keeps as text.
func ParsePosition(topic, partition, offset string) (history.Position, error) {
	index, indexErr := strconv.ParseInt(partition, 10, 32)
	next, offsetErr := strconv.ParseInt(offset, 10, 64)
	return history.Position{Partition: history.Partition{Topic: topic, Index: int32(index)}, Offset: next},
		errors.Join(indexErr, offsetErr)
}
