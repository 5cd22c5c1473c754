package world

import "sync"

// worthReusing is the least number of records for which a list is kept.
const worthReusing = 1024

var spare sync.Pool // of *[]Record

// Recycle offers a fetch's whole list of records to a later fetch. The caller
// must not use the list again, but copies of its records stay valid.
func Recycle(records []Record) {
	if cap(records) >= worthReusing {
		spare.Put(new(records[:0]))
	}
}

// NewRecords returns an empty list with room for n records, recycled if possible.
func NewRecords(n int) []Record {
	if n < worthReusing {
		return make([]Record, 0, n)
	}
	if records, ok := spare.Get().(*[]Record); ok && cap(*records) >= n {
		return *records
	}
	return make([]Record, 0, n+n/16) // the next fetch may be a batch larger
}
