// Package spare passes byte buffers on from one short run to the next, which
// would otherwise spend much of its time growing and collecting them.
package spare

import "sync"

// largest is the most that is kept. A run that needs more is not short.
const largest = 2 << 20

var pool sync.Pool // of *[]byte

// Take returns an empty buffer, which may have room.
func Take() []byte {
	if b, ok := pool.Get().(*[]byte); ok {
		return *b
	}
	return nil
}

// Give offers a buffer that nothing refers to any more.
func Give(b []byte) {
	if cap(b) > 0 && cap(b) <= largest {
		pool.Put(new(b[:0]))
	}
}
