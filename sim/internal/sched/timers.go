package sched

import "time"

// A timer runs a callback or wakes a waiter.
type timer[L any] struct {
	at       time.Duration
	order    int
	callback func()
	waiter   waiter[L]
}

// timerHeap is a binary heap by time, then by order of arrival. It does
// without container/heap, which would allocate for every sleep.
type timerHeap[L any] struct {
	timers []timer[L]
	pushed int
}

func (h *timerHeap[L]) len() int { return len(h.timers) }

func (h *timerHeap[L]) next() time.Duration { return h.timers[0].at }

func (h *timerHeap[L]) before(i, j int) bool {
	a, b := &h.timers[i], &h.timers[j]
	return a.at < b.at || a.at == b.at && a.order < b.order
}

func (h *timerHeap[L]) swap(i, j int) { h.timers[i], h.timers[j] = h.timers[j], h.timers[i] }

func (h *timerHeap[L]) push(t timer[L]) {
	h.pushed++
	t.order = h.pushed
	h.timers = append(h.timers, t)
	for i := len(h.timers) - 1; i > 0 && h.before(i, (i-1)/2); i = (i - 1) / 2 {
		h.swap(i, (i-1)/2)
	}
}

func (h *timerHeap[L]) pop() timer[L] {
	first, last := h.timers[0], len(h.timers)-1
	h.timers[0], h.timers = h.timers[last], h.timers[:last]
	for i := 0; ; {
		child := 2*i + 1
		if child+1 < last && h.before(child+1, child) {
			child++
		}
		if child >= last || !h.before(child, i) {
			return first
		}
		h.swap(i, child)
		i = child
	}
}
