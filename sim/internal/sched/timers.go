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

func (t *timer[L]) before(u *timer[L]) bool { return t.at < u.at || t.at == u.at && t.order < u.order }

func (h *timerHeap[L]) push(t timer[L]) {
	h.pushed++
	t.order = h.pushed
	i := len(h.timers)
	h.timers = append(h.timers, t)
	for ; i > 0 && t.before(&h.timers[(i-1)/2]); i = (i - 1) / 2 {
		h.timers[i] = h.timers[(i-1)/2]
	}
	h.timers[i] = t
}

func (h *timerHeap[L]) pop() timer[L] {
	timers, last := h.timers, len(h.timers)-1
	first, i := timers[0], 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && timers[child+1].before(&timers[child]) {
			child++
		}
		if !timers[child].before(&timers[last]) {
			break
		}
		timers[i], i = timers[child], child
	}
	timers[i], h.timers = timers[last], timers[:last]
	return first
}
