package harness

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
)

const (
	// crashLoopLives is how many lives in a row must end by themselves, with no
	// fault and no progress, for an instance to be given up.
	crashLoopLives = 7
	firstBackoff   = 50 * time.Millisecond
	maxBackoff     = 2 * time.Second
)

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
	m.wake()
	if m.state == gone || m.over {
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
		s.failures++
		if s.failures < crashLoopLives || m.faults.inForce() {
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
	m.lastSeen, m.arrived = m.clock.now[fair], true
	if m.graceful < m.opts.Grace {
		return
	}
	advice := "if it is only slow, raise " + m.opts.Setting("grace")
	if m.opts.Func != nil {
		m.defect = fmt.Sprintf("the consumer hangs: it had not returned %v after its context ended; %s\n%s",
			m.opts.Grace, advice, m.process.(funcProcess).stack())
		m.returned = true // or never will
	} else {
		m.note("the consumer was killed because it had not exited %v after SIGTERM; %s", m.opts.Grace, advice)
	}
	m.kill(m.down)
}
