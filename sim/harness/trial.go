package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/explore"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A trial plays one scenario to the consumer.
//
// One lock covers it all, and is held while the brokers answer, so the order
// of the history is the order in which things took effect. Unless it says
// otherwise, a method of trial or member needs that lock.
type trial struct {
	Trial
	ctx      context.Context
	opts     *Options
	scenario *spec.Scenario
	// habits are nil in the control, which finds them out.
	habits *habits
	drain  time.Duration
	alive  func()

	mu      sync.Mutex
	changed chan struct{} // closed and replaced by wake
	cluster *cluster.Cluster
	ids     *catalogue
	began   time.Time
	history *history.History
	last    *history.Event // the End, once it is decided
	over    bool           // the history is closed
	err     error

	members []*member // every process so far
	slots   []*slot
	clock   clock
	faults  faults
	brokers brokerView
	sink    sink
	seen    sightings

	judgedAt int // the number of events behind outcome
	outcome  check.Outcome
	checked  bool // a restart has been tried on absent records
	// hint says which wait to raise if records stalled. defect is a panic or a
	// hang in the consumer's code.
	hint, defect string
	notes        []string
}

// play runs the trial to its end, and leaves nothing running. It takes the lock.
func (t *trial) play() (err error) {
	if t.opts.SetUp != nil {
		if err := guard(func() error { return t.opts.SetUp(t.ctx, t.Trial) }); err != nil {
			return fmt.Errorf("setting up a trial: %w", err)
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.open(); err != nil {
		return err
	}
	defer t.cluster.Close()
	defer t.dismiss()
	t.faults.arm()
	t.addSlot(nil)
	t.sink.watch()
	for t.last == nil && t.err == nil {
		t.tick()
	}
	if t.err == nil {
		t.closeHistory()
	}
	return t.err
}

func (t *trial) open() (err error) {
	t.began, t.changed, t.ids = time.Now(), make(chan struct{}), newCatalogue(t.opts.IDs)
	t.history = &history.History{Places: []history.Place{{Name: history.Kafka}}, Upsert: t.opts.Output.Upsert}
	s, group := t.scenario.Clone(), t.opts.Group
	for i := range s.Traffic {
		s.Traffic[i].Size = cmp.Or(s.Traffic[i].Size, history.TokenSize+1)
	}
	if t.habits != nil {
		group = cmp.Or(t.habits.group, group)
	}
	t.cluster, err = cluster.New(s, cluster.Options{Record: t.logged, Group: group, Payload: t.payload, Timestamp: justNow})
	if err != nil {
		return err
	}
	t.history.Streams = t.cluster.Streams()
	t.faults.trial, t.brokers = t, newBrokerView(t)
	t.sink.open(t)
	if err = t.cluster.Advance(-1); err != nil {
		t.cluster.Close()
	}
	return err
}

// justNow stamps records by the consumer's clock, which the story outruns. An
// instance that starts in the same tick must find them older than itself.
func justNow() time.Time { return time.Now().Add(-time.Millisecond) }

func (t *trial) payload(id history.ID, plain []byte) (key, value []byte, headers []kmsg.Header) {
	if t.opts.Payload == nil {
		return t.ids.issue(id, plain, nil)
	}
	return t.ids.issue(id, plain, func(text string) (r Record) {
		if err := guard(func() error {
			r = t.opts.Payload(t.history.Streams[id.Stream()].Topic, text)
			return nil
		}); err != nil {
			t.fail(fmt.Errorf("making a record: %w", err))
		}
		return r
	})
}

// guard turns a panic in one of the user's hooks into an error.
func guard(hook func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n%s", value, debug.Stack())
		}
	}()
	return hook()
}

// logged takes an event of the cluster.
func (t *trial) logged(e history.Event) {
	if e.Kind == history.Produce || e.Kind == history.Marker {
		e.Since, e.Until = t.age(), t.age()
	}
	t.brokers.follow(e)
	t.record(e)
	t.clock.progress()
	t.wake()
}

// age is the time of events: real, unless the trial runs on a virtual clock.
func (t *trial) age() time.Duration { return time.Since(t.began) }

func (t *trial) record(e history.Event) {
	if t.over {
		return
	}
	e.At = t.age()
	t.history.Add(e)
	t.clock.stir(e.Kind != history.Commit)
}

// judge returns the outcome if the run were to end now.
func (t *trial) judge() *check.Outcome {
	if t.judgedAt != len(t.history.Events) {
		t.judgedAt, t.outcome = len(t.history.Events), check.Judge(t.history)
	}
	return &t.outcome
}

// fail ends the trial with an error, which is never a verdict.
func (t *trial) fail(err error) {
	if t.err == nil && err != nil && !t.over {
		t.err = err
	}
}

func (t *trial) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !t.over && !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

// wake makes everything that waits look again.
func (t *trial) wake() {
	close(t.changed)
	t.changed = make(chan struct{})
}

// wait gives up the lock until the next wake, or until one of the channels is ready.
func (t *trial) wait(other <-chan struct{}, alarm <-chan time.Time) {
	changed := t.changed
	t.unlocked(func() {
		select {
		case <-changed:
		case <-other:
		case <-alarm:
		}
	})
}

func (t *trial) unlocked(do func()) {
	t.mu.Unlock()
	defer t.mu.Lock()
	do()
}

// locked runs do with the lock, for callers that do not hold it.
func (t *trial) locked(do func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	do()
}

// end says how the trial ends, unless that is settled.
func (t *trial) end(how, detail string) {
	t.last = cmp.Or(t.last, &history.Event{Kind: history.End, Name: how, Detail: detail})
}

func (t *trial) closeHistory() {
	t.sink.settle()
	t.faults.close()
	if !t.seen.committed && (t.habits == nil || !t.habits.commits) {
		t.history.Places = nil
	}
	t.history.ReadUncommitted = t.seen.uncommitted && t.opts.Promise != explore.ExactlyOnce
	t.record(*t.last)
}

// dismiss ends what is left of the consumer, off the record.
func (t *trial) dismiss() {
	t.over = true
	t.wake()
	for _, m := range t.members {
		m.process.dismiss()
	}
	grace := time.NewTimer(t.opts.Grace)
	defer grace.Stop()
	for waited := time.Now(); time.Since(waited) < t.opts.Grace; t.wait(nil, grace.C) {
		t.alive()
		if !slices.ContainsFunc(t.members, func(m *member) bool { return !m.returned }) {
			break
		}
	}
	for _, m := range t.members {
		m.fence()
		m.release()
	}
	t.sink.close()
}

// Errors that a consumer gets from the harness.
var (
	// ErrKilled is the answer to an instance that has been killed.
	ErrKilled = errors.New("offsetlab: this instance of the consumer was killed")
	// ErrRefused is an injected failure: the write did not happen.
	ErrRefused = errors.New("offsetlab: injected failure")
	// ErrUnanswered is an injected failure after which the write may have happened.
	ErrUnanswered = errors.New("offsetlab: injected failure: no answer came")
	// ErrPoison refuses a scenario's poison record, every time.
	ErrPoison = errors.New("offsetlab: the sink never accepts this record")
)
