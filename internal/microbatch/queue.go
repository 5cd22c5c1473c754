package microbatch

import "github.com/offsetlab/offsetlab/sim/world"

// A queue hands items to one task, in order. An item stays in the queue
// while that task works on it.
type queue[T any] struct {
	items  []T
	pushed world.Signal
}

// newQueue returns an empty queue.
func newQueue[T any](w world.World) *queue[T] { return &queue[T]{pushed: w.NewSignal()} }

// push adds an item at the back.
func (q *queue[T]) push(item T) {
	q.items = append(q.items, item)
	q.pushed.Notify()
}

// front waits for an item and returns the oldest.
func (q *queue[T]) front() T {
	if len(q.items) == 0 {
		q.pushed.Await(func() bool { return len(q.items) > 0 })
	}
	return q.items[0]
}

// pop removes the oldest item.
func (q *queue[T]) pop() {
	clear(q.items[:1])
	q.items = q.items[1:]
}

// len counts the items, the one in work included.
func (q *queue[T]) len() int { return len(q.items) }
