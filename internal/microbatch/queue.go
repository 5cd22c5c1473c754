package microbatch

import "github.com/offsetlab/offsetlab/sim/world"

// A Queue hands items to one task, in order. An item stays in the queue
// while that task works on it.
type Queue[T any] struct {
	items  []T
	pushed world.Signal
}

// NewQueue returns an empty queue.
func NewQueue[T any](w world.World) *Queue[T] { return &Queue[T]{pushed: w.NewSignal()} }

// Push adds an item at the back.
func (q *Queue[T]) Push(item T) {
	q.items = append(q.items, item)
	q.pushed.Notify()
}

// Front waits for an item and returns the oldest.
func (q *Queue[T]) Front() T {
	if len(q.items) == 0 {
		q.pushed.Await(func() bool { return len(q.items) > 0 })
	}
	return q.items[0]
}

// Pop removes the oldest item.
func (q *Queue[T]) Pop() {
	clear(q.items[:1])
	q.items = q.items[1:]
}

// Len counts the items, the one in work included.
func (q *Queue[T]) Len() int { return len(q.items) }
