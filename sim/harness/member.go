package harness

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
	"github.com/offsetlab/offsetlab/sim/spec"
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
	fenced   int               // calls since its death
	refusals map[spec.Part]int // in a row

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
	m := &member{
		trial: t, slot: s, name: fmt.Sprintf("consumer-%d", len(t.members)+1), since: t.clock.now[elapsed],
		refusals: map[spec.Part]int{}, wire: newMemberView(),
	}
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
	m.arrived = true
	if m.slot.joined != nil && !m.over {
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
	m.fence()
	if instant {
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
