package world

import "github.com/offsetlab/offsetlab/internal/spare"

var lists = spare.Pool[Record]{Least: 1024}

// NewRecords returns an empty list with room for n records, recycled if possible.
func NewRecords(n int) []Record { return lists.Get(n) }

// Recycle lets a later fetch overwrite f's list of records, and their keys and
// values. Call it at most once, after their last use. What is never recycled
// stays valid, and is left to the garbage collector.
func (f Fetched) Recycle() {
	if f.Release != nil {
		f.Release()
	}
	lists.Put(f.Records)
}
