package harness

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A sink is the harness's view of the consumer's output.
//
// A write is gated if it passes through the harness, which can then hold or
// fail it. Any other is only observed, once it has happened.
type sink struct {
	*trial
	held history.Set
	// readers has the process that last fetched each partition.
	readers map[history.Partition]*member
	// writers has the processes that have sent each record to a sink that is
	// only observed, and that have yet to be credited with a copy.
	writers map[history.ID][]*member
	// state is the database of Transact, at the version that counts its changes.
	state   map[string]string
	version int

	topics   []*outputTopic
	readBack *readBack
	// idsOnWire is set once a sink proxy has seen an id.
	idsOnWire bool
	// sent counts the writes that proxies passed on, and unanswered the connections that wait.
	sent, unanswered int
	// commitsWaiting counts those that wait for a listing. busyAt is the fair time
	// at which one of them, or a connection, was last known to wait.
	commitsWaiting int
	busyAt         time.Duration

	flushMu sync.Mutex
	flushes []func() // each reads what one stream has pending; they take the lock
}

func (s *sink) open(t *trial) {
	s.trial, s.readers, s.state = t, map[history.Partition]*member{}, map[string]string{}
	s.writers = map[history.ID][]*member{}
	out := &t.opts.Output
	for _, topic := range []outputTopic{{name: out.Topic, kind: history.Output}, {name: out.SkipTopic, kind: history.Skip}} {
		if topic.name != "" {
			t.brokers.provide(topic.name)
			s.topics = append(s.topics, &topic)
		}
	}
	if out.ReadBack != nil {
		s.readBack = &readBack{sink: s, copies: map[history.ID]int{}}
	}
	if out.File != "" {
		s.followFile()
	}
}

func (s *sink) close() {
	if s.readBack != nil && s.readBack.stop != nil {
		s.unlocked(s.readBack.stop)
	}
}

func (s *sink) onGather(flush func()) {
	s.flushMu.Lock()
	defer s.flushMu.Unlock()
	s.flushes = append(s.flushes, flush)
}

// gather records the lines that have been written so far. It takes the lock.
func (s *sink) gather() {
	s.flushMu.Lock()
	flushes := s.flushes
	s.flushMu.Unlock()
	for _, flush := range flushes {
		flush()
	}
}

// look is gather, with a read-back if one could show anything new. It takes the lock.
func (s *sink) look() {
	s.gather()
	if s.readBack != nil {
		s.readBack.refresh()
	}
}

// current reports whether the last look succeeded.
func (s *sink) current() bool { return s.readBack == nil || s.readBack.err == nil }

// write passes n records through the gate, with their ids if those are known.
// apply writes some of them.
func (m *member) write(ctx context.Context, n int, ids []history.ID, divisible bool, apply func(from, until int) error) error {
	if err := m.awake(); err != nil {
		return err
	}
	m.seen.gated = true
	defer m.beginStep(spec.StepOutput, n)()
	for from := 0; from < n; {
		until := from + m.portion(n-from, divisible)
		run := m.attempt
		if len(ids) == n && m.sink.spares(ids[from:until]) {
			run = m.try
		}
		if err := run(ctx, spec.OnSink, func() error { return apply(from, until) }); err != nil {
			return err
		}
		from = until
	}
	return nil
}

// spares reports whether a hold that is meant to draw an early commit should
// wait for another write: no commit can pass a partition's last record.
func (s *sink) spares(ids []history.ID) bool {
	return s.baited() && !slices.ContainsFunc(ids, func(id history.ID) bool { return id+1 < s.brokers.nextIDs[id.Stream()] })
}

// baited reports whether the trial holds one write to draw an early commit.
func (s *sink) baited() bool {
	return slices.Contains(s.scenario.Faults, killIfEarly) &&
		slices.ContainsFunc(s.scenario.Faults, func(f spec.Fault) bool { return f.Do == spec.Slow && f.For == 0 })
}

// observe records output that has happened. It is a step unless a gate counts those.
func (m *member) observe(ids []history.ID) {
	if len(ids) == 0 {
		return
	}
	if m.seen.gated || m.habits != nil && m.habits.gated || !m.active() {
		m.took(history.Output, ids)
		return
	}
	end := m.beginStep(spec.StepOutput, len(ids))
	m.portion(len(ids), false)
	m.took(history.Output, ids)
	end()
}

// took records an Output or a Skip.
func (m *member) took(kind history.Kind, ids []history.ID) {
	if len(ids) == 0 || m.over {
		return
	}
	e := history.Event{Kind: kind, Actor: m.name, IDs: history.SpansOf(ids)}
	for _, span := range e.IDs {
		if m.sink.held.Add(span) > 0 {
			m.progress()
		}
	}
	m.written += int64(len(ids))
	m.seen.output, m.seen.lastOutput = true, m.age()
	m.record(e)
	if last := &m.history.Events[len(m.history.Events)-1]; kind == history.Output {
		last.Since = last.At
	}
}

// line takes a line of output, or of a log that may declare a skip. Its author
// is m, unless that is nil.
func (s *sink) line(m *member, text []byte, isOutput bool) {
	ids, out := s.ids.inLine(text), &s.opts.Output
	if len(ids) == 0 {
		return
	}
	if m == nil {
		m = s.author(ids[0])
	}
	switch {
	case out.SkipMatch != nil && out.SkipMatch.Match(text):
		m.took(history.Skip, ids)
	case isOutput && (out.Match == nil || out.Match.Match(text)):
		m.observe(ids)
	case isOutput:
		s.seen.unmatched = string(text)
	default:
		s.seen.logged = string(text)
	}
}

// announce notes that the process is writing some records.
func (m *member) announce(ids []history.ID) {
	for _, id := range ids {
		if !slices.Contains(m.sink.writers[id], m) {
			m.sink.writers[id] = append(m.sink.writers[id], m)
		}
	}
}

// author says who made a new copy of a record: the first of its writers that is
// still there, or else whoever last fetched it.
func (s *sink) author(id history.ID) *member {
	for len(s.writers[id]) > 0 {
		m := s.writers[id][0]
		s.writers[id] = s.writers[id][1:]
		if m.state != gone {
			return m
		}
	}
	if m := s.readers[s.history.Streams[id.Stream()]]; m != nil {
		return m
	}
	return s.members[len(s.members)-1]
}

// poisoned reports whether the sink must refuse one of some records.
func (s *sink) poisoned(ids []history.ID) bool {
	return slices.ContainsFunc(ids, func(id history.ID) bool { return s.ids.poison[id] })
}
