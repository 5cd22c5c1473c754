package harness

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// fire acts on a fault whose trigger has come, in a step of m unless that is nil.
func (fs *faults) fire(f *fault, m *member) {
	f.triggered = true
	switch f.Do {
	case spec.Kill, spec.PowerLoss, spec.Stop, spec.Pause:
		fs.hit(f, m)
	case spec.Scale:
		fs.scale(f)
	case spec.Fail, spec.Slow, spec.LoseReply:
		if f.On == spec.OnSink && !fs.habits.gated {
			fs.suspendStreams(f)
		} else {
			fs.afflict(f)
		}
	default:
		fs.troubleBrokers(f)
	}
}

// hit aims at the instance that takes the step, or else at the oldest.
func (fs *faults) hit(f *fault, m *member) {
	if active := fs.active(); m == nil && len(active) > 0 {
		m = active[0]
	}
	lethal := f.Do == spec.Kill || f.Do == spec.PowerLoss
	if m == nil || m.state >= dying || m.state != running && !lethal {
		f.status.Why = "the consumer was not running then"
		return
	}
	fs.struck(f, m)
	switch f.Do {
	case spec.Stop:
		m.stop(f.Downtime())
	case spec.Pause:
		m.pause()
		fs.resumeOnceReplaced(f, m)
		fs.addInstance(f)
	default:
		m.kill(f.Downtime())
	}
}

// resumeOnceReplaced ends a pause. In the standard suite its length counts only
// while another instance is fetching: on a busy machine that may start late, or time
// out on the zombie's locks and start again. It may also never fetch, hence the limit.
func (fs *faults) resumeOnceReplaced(f *fault, m *member) {
	left := cmp.Or(f.For, spec.DefaultDown)
	if fs.opts.Scenario != nil {
		fs.healAfter(f, left, m.resume)
		return
	}
	fetching := func(other *member) bool { return len(other.wire.reads) > 0 }
	limit := fs.clock.now[fair] + fs.drain + left
	var review func()
	review = func() {
		if slices.ContainsFunc(fs.active(), fetching) {
			left -= slowTick
		}
		if left < 0 || fs.clock.now[fair] >= limit {
			fs.healAfter(f, 0, m.resume)
		} else {
			fs.clock.after(fair, slowTick, review)
		}
	}
	review()
}

// addInstance starts one more instance. Until it gets through, f has not done its work.
func (fs *faults) addInstance(f *fault) {
	before := *f.status
	f.status.State, f.status.Why = history.Missed, "the extra instance never joined; does it need a port or a directory of its own?"
	fs.addSlot(func() { *f.status = before })
}

func (fs *faults) scale(f *fault) {
	staffed := slices.DeleteFunc(slices.Clone(fs.slots), func(s *slot) bool { return s.retired })
	if len(staffed) == f.To {
		f.status.Why = "the group had that size already"
		return
	}
	fs.struck(f, nil)
	for range f.To - len(staffed) {
		fs.addInstance(f)
	}
	for _, s := range staffed[min(f.To, len(staffed)):] {
		s.retired = true
	}
	for _, m := range fs.members {
		if m.slot.retired && m.state < stopping {
			m.resume()
			m.stop(0)
		}
	}
}

// suspendStreams is a slow sink for output that is printed: every write blocks.
func (fs *faults) suspendStreams(f *fault) {
	active := fs.active()
	if len(active) == 0 {
		f.status.Why = "the consumer was not running then"
		return
	}
	suspend := func(on bool) {
		for _, m := range active {
			if m.state < dying {
				m.process.(*commandProcess).suspendOutput(on)
			}
		}
	}
	suspend(true)
	fs.struck(f, nil)
	fs.healAfter(f, cmp.Or(f.For, f.By, spec.DefaultDelay), func() { suspend(false) })
}

func (fs *faults) troubleBrokers(f *fault) {
	heal, err := fs.cluster.Inject(f.Fault)
	if errors.Is(err, world.ErrUnavailable) { // the group is in a rebalance
		f.status.Why = err.Error()
		fs.clock.after(story, 100*time.Millisecond, func() { fs.troubleBrokers(f) })
		return
	}
	fs.fail(err)
	fs.struck(f, nil)
	fs.wake()
	if heal != nil {
		fs.healAfter(f, cmp.Or(f.For, spec.DefaultDown), func() { fs.fail(heal()) })
	}
}
