package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
)

const (
	// crashLoopLives is how many lives in a row must end by themselves, with no
	// fault and no progress, for an instance to be given up.
	crashLoopLives = 7
	firstBackoff   = 50 * time.Millisecond
	maxBackoff     = 2 * time.Second
)

// A slot is a place in the deployment, which a supervisor keeps filled.
type slot struct {
	number   int // from 1
	retired  bool
	failures int
	// joined, if set, is called when an instance in the slot first gets through.
	joined func()
}

// A process is one life of the consumer. Its methods do not wait, and it
// calls member.exited when it has ended.
type process interface {
	// kill reports whether the process can do nothing more from now on.
	kill() (instant bool)
	stop()
	freeze(frozen bool)
	// dismiss ends it in the quickest clean way.
	dismiss()
	// log is the tail of its stderr.
	log() string
}

type memberState int

const (
	running memberState = iota
	paused
	stopping
	dying // fenced; its last output is still being read
	gone
)

// A member is the harness's side of one process.
type member struct {
	*trial
	name    string
	slot    *slot
	process process
	tap     *tap.Tap
	closers []io.Closer // of what it was given besides the tap

	state    memberState
	ending   string        // history.Killed or Stopped, once a fault has said so
	down     time.Duration // after that ending
	since    time.Duration // the elapsed time of its start
	graceful time.Duration // how long it has been free to stop
	lastSeen time.Duration // the fair time up to which graceful counts
	arrived  bool          // it has joined or fetched
	returned bool
	fenced   int // calls since its death
	refusals int // in a row

	// fetched and written count records, to tell if some are still in its hands.
	fetched, written int64
	wire             memberView
}

func (t *trial) addSlot(joined func()) {
	s := &slot{number: len(t.slots) + 1, joined: joined}
	t.slots = append(t.slots, s)
	t.launch(s)
}

func (t *trial) launch(s *slot) {
	if s.retired || t.last != nil || t.over {
		return
	}
	m := &member{trial: t, slot: s, name: fmt.Sprintf("consumer-%d", len(t.members)+1), since: t.clock.now[elapsed], wire: newMemberView()}
	instance, err := m.connect()
	if err == nil && t.opts.Func != nil {
		m.process = startFunc(instance)
	} else if err == nil {
		m.process, err = startCommand(instance)
	}
	if err != nil {
		m.release()
		t.fail(err)
		return
	}
	t.members = append(t.members, m)
	t.record(history.Event{Kind: history.Start, Actor: m.name})
}

// connect opens the ways by which the process reaches the world.
func (m *member) connect() (*Instance, error) {
	var err error
	m.tap, err = tap.Open(tap.Options{
		Brokers: m.cluster.Addrs(), Dial: m.cluster.Dial, Listen: m.opts.Virtual == nil, ClientID: m.name, Handle: m.handle,
		Connected: func() { m.locked(m.connected) },
		Garbled:   func() { m.locked(func() { m.seen.garbled = true }) },
	})
	if err != nil {
		return nil, err
	}
	instance := &Instance{
		Trial: m.Trial, Slot: m.slot.number, Brokers: m.tap.Addrs(), Topics: slices.Clone(m.opts.Topics), Group: m.opts.Group,
		Sinks: map[string]string{}, member: m,
	}
	for name, addr := range m.opts.SinkProxies {
		if instance.Sinks[name], err = m.proxy(addr); err != nil {
			return nil, err
		}
	}
	return instance, nil
}

func (m *member) connected() {
	if !m.seen.connected {
		m.seen.connected, m.seen.firstContact = true, m.age()
	}
}

func (m *member) arrive() {
	if m.arrived = true; m.slot.joined != nil && !m.over {
		m.slot.joined()
		m.slot.joined = nil
	}
}

func (m *member) active() bool { return m.state == running || m.state == stopping }

func (t *trial) active() []*member {
	return slices.DeleteFunc(slices.Clone(t.members), func(m *member) bool { return !m.active() })
}

// awake waits out a pause, and reports why the process may not go on, if it may not.
func (m *member) awake() error {
	for m.state == paused && !m.over {
		m.wait(nil, nil)
	}
	if m.state >= dying {
		return ErrKilled
	}
	return nil
}

// ready is awake for a call that has a context.
func (m *member) ready(ctx context.Context) error { return cmp.Or(m.awake(), ctx.Err()) }

// await waits until done, the death of the process or the end of ctx.
func (m *member) await(ctx context.Context, done func() bool) error {
	for !done() && m.state < dying && !m.over && ctx.Err() == nil {
		m.wait(ctx.Done(), nil)
	}
	return m.ready(ctx)
}

// fence cuts the process off from the brokers and the sink.
func (m *member) fence() {
	m.state = max(m.state, dying)
	m.tap.Cut()
	for _, c := range m.closers {
		if _, listens := c.(net.Listener); !listens {
			c.Close()
		}
	}
	m.wake()
}

func (m *member) release() {
	if m.tap != nil {
		m.tap.Close()
	}
	for _, c := range m.closers {
		c.Close()
	}
}

func (m *member) kill(down time.Duration) {
	m.ending, m.down = history.Killed, down
	if m.opts.Func != nil { // whose deferred calls must find the doors shut
		m.fence()
	}
	instant := m.process.kill()
	if m.fence(); instant {
		m.bury("")
	}
}

func (m *member) stop(down time.Duration) {
	m.state, m.ending, m.down, m.lastSeen = stopping, history.Stopped, down, m.clock.now[fair]
	m.process.stop()
}

func (m *member) pause() {
	m.state = paused
	m.process.freeze(true)
	m.brokers.evict(m)
}

func (m *member) resume() {
	if m.state == paused {
		m.state = running
		m.process.freeze(false)
		m.wake()
	}
}

// A crash is a panic in the consumer's function.
type crash struct {
	value any
	stack string
	bug   bool // a runtime error, as opposed to a deliberate panic
}

func (c *crash) Error() string { return fmt.Sprint("panic: ", c.value) }

// exited hears that the process has ended, and all its output is read. It takes the lock.
func (m *member) exited(err error) {
	m.sink.look()
	m.mu.Lock()
	defer m.mu.Unlock()
	m.returned = true
	if m.wake(); m.state == gone || m.over {
		return
	}
	if c, panicked := errors.AsType[*crash](err); panicked && (c.bug || m.habits == nil) {
		m.defect = fmt.Sprintf("the consumer panicked: %v\n%s", c.value, c.stack)
	} else if panicked {
		m.note("the consumer panicked (%v), and was restarted", c.value)
	}
	m.fence()
	if m.ending != "" {
		m.bury("")
		return
	}
	detail := "it ended by itself"
	if err != nil {
		detail = err.Error()
	}
	m.ending, m.seen.exit = history.Failed, detail
	m.bury(detail)
}

// bury records the end of the process, and plans the next.
func (m *member) bury(detail string) {
	m.state = gone
	m.record(history.Event{Kind: history.Exit, Actor: m.name, Name: m.ending, Detail: detail})
	m.brokers.evict(m)
	s, restart := m.slot, func() { m.launch(m.slot) }
	switch {
	case s.retired:
	case m.defect != "":
		m.end(history.CrashLoop, "")
	case m.ending != history.Failed && m.clock.started:
		m.clock.after(story, m.down, restart)
	case m.ending != history.Failed:
		m.clock.after(elapsed, 0, restart)
	case m.habits == nil && !m.seen.output:
		m.fail(m.diagnose())
	default:
		backoff := min(firstBackoff<<min(s.failures, 10), maxBackoff)
		if s.failures++; s.failures < crashLoopLives || m.faults.inForce() {
			m.clock.after(elapsed, backoff, restart)
		} else if s.retired = true; !slices.ContainsFunc(m.slots, func(s *slot) bool { return !s.retired }) {
			m.end(history.CrashLoop, "")
		} else {
			m.note("instance %d kept failing (%s), and was given up", s.number, detail)
		}
	}
}

// progress notes something that cannot repeat for ever.
func (t *trial) progress() {
	t.clock.progress()
	for _, s := range t.slots {
		if s.joined == nil {
			s.failures = 0
		}
	}
}

// superviseMembers enforces the waits for a start and for a stop.
func (t *trial) superviseMembers() {
	for _, m := range t.active() {
		switch {
		case m.state == stopping:
			m.superviseStop()
		case m.arrived || t.clock.now[elapsed]-m.since < t.opts.Startup:
		case t.habits == nil:
			t.fail(t.diagnose())
		default:
			m.arrived = true
			t.hint = fmt.Sprintf("%s had not joined or fetched %v after its start; if it is only slow, raise %s",
				m.name, t.opts.Startup, t.opts.Setting("startup"))
		}
	}
	t.overrun()
}

func (m *member) superviseStop() {
	if !m.faults.inForce() {
		m.graceful += m.clock.now[fair] - m.lastSeen
	}
	if m.lastSeen, m.arrived = m.clock.now[fair], true; m.graceful < m.opts.Grace {
		return
	}
	advice := "if it is only slow, raise " + m.opts.Setting("grace")
	if m.opts.Func != nil {
		m.defect = fmt.Sprintf("the consumer hangs: it had not returned %v after its context ended; %s", m.opts.Grace, advice)
		m.returned = true // or never will
	} else {
		m.note("the consumer was killed because it had not exited %v after SIGTERM; %s", m.opts.Grace, advice)
	}
	m.kill(m.down)
}
