package stage

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// afflict starts a fail, slow or lose-reply fault. It counts as fired only
// once an operation has run into it.
func afflict(r *run, f *fault) {
	f.until, f.left = math.MaxInt64, max(f.Times, 1)
	f.status.Why = fmt.Sprintf("nothing used the %s after %s", f.On, spec.FormatDuration(r.now()))
	if f.For > 0 {
		f.until, f.left = r.now()+f.For, cmp.Or(f.Times, math.MaxInt)
		f.status.Why = fmt.Sprintf("nothing used the %s between %s and %s", f.On, spec.FormatDuration(r.now()), spec.FormatDuration(f.until))
		r.drain.troubleUntil(f.until)
		r.sched.At(f.until, func() {
			r.record(history.Event{Kind: history.Heal, Name: string(f.Do), Detail: f.status.Fault})
		})
	}
	r.faults.active = append(r.faults.active, f)
	if f.On == spec.OnSink {
		r.sink.disturb()
	}
}

// strike uses up one strike of the first such fault that holds on one of parts.
func (fs *faults) strike(do spec.Action, parts []spec.Part) *fault {
	for _, f := range fs.active {
		if f.Do == do && f.left > 0 && fs.run.now() < f.until && slices.Contains(parts, f.On) {
			f.left--
			fs.struck(f, fs.run.actor())
			return f
		}
	}
	return nil
}

// delay is how long a slow fault holds back an operation that starts now.
func (fs *faults) delay(parts []spec.Part) time.Duration {
	f := fs.strike(spec.Slow, parts)
	if f == nil {
		return 0
	}
	now, delay := fs.run.now(), cmp.Or(f.By, spec.DefaultDelay)
	if f.By == 0 && f.For > 0 {
		delay = f.until - now
	}
	fs.run.drain.troubleUntil(now + delay)
	return delay
}

// attempt runs an operation unless it is to fail, and may lose its reply.
func (fs *faults) attempt(parts []spec.Part, operation func() error) error {
	if f := fs.strike(spec.Fail, parts); f != nil {
		return fmt.Errorf("%s: %w", f.On, world.ErrInjected)
	}
	lost := fs.strike(spec.LoseReply, parts)
	err := operation()
	if lost != nil {
		return fmt.Errorf("%s: %w", lost.On, world.ErrReplyLost)
	}
	return err
}

// subject runs an operation under whichever faults hold on its parts.
func (fs *faults) subject(parts []spec.Part, operation func() error) error {
	if len(fs.active) == 0 {
		return operation()
	}
	fs.run.sched.Sleep(fs.delay(parts))
	return fs.attempt(parts, operation)
}
