package receiver

import "github.com/offsetlab/offsetlab/sim/world"

// A hold keeps the run from counting as drained for as long as it is set.
type hold struct{ done func() }

func (h *hold) set(w world.World, busy bool) {
	if !busy {
		h.release()
	} else if h.done == nil {
		h.done = w.Busy()
	}
}

func (h *hold) release() {
	if h.done != nil {
		h.done()
		h.done = nil
	}
}
