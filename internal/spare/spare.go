// Package spare reuses the large slices that every fetch or run needs. A new one
// must be zeroed, is in no cache, and has to be collected.
package spare

import "sync"

// Bytes passes the buffers of batches and connections from one short run to the next.
var Bytes = Pool[byte]{Least: 1, Most: 2 << 20}

// A Pool is safe for concurrent use.
type Pool[T any] struct {
	// Least is the smallest capacity that is worth reusing.
	Least int
	// Most, unless 0, is the largest that is kept.
	Most int
	pool sync.Pool // of *[]T
}

// Get returns an empty slice with room for n items. That room may hold old ones.
func (p *Pool[T]) Get(n int) []T {
	if n < p.Least {
		return make([]T, 0, n)
	}
	if s, ok := p.pool.Get().(*[]T); ok && cap(*s) >= n {
		return *s
	}
	return make([]T, 0, n+n/16) // the next fetch may be a batch larger
}

// Put takes a slice that nobody will use again.
func (p *Pool[T]) Put(s []T) {
	if cap(s) >= p.Least && (p.Most == 0 || cap(s) <= p.Most) {
		p.pool.Put(new(s[:0]))
	}
}
