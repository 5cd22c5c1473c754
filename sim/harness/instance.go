package harness

import (
	"context"
	"fmt"
	"maps"
	"net"
	"runtime"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// An Instance is what one life of the consumer is given. Its methods are safe
// for concurrent use, and return ErrKilled after a kill.
type Instance struct {
	Trial
	// Slot counts the instances that run side by side, from 1. A restart keeps it.
	Slot    int
	Brokers []string
	Topics  []string
	Group   string
	// Sinks has the address to use for each sink proxy.
	Sinks map[string]string

	member *member
}

// Dial connects to one of the brokers, in memory.
func (in *Instance) Dial(ctx context.Context, _, addr string) (net.Conn, error) {
	return in.member.tap.Dial(ctx, addr)
}

// maxFencedCalls is more than a dead instance makes, unless it retries for ever.
const maxFencedCalls = 100_000

// call runs one of the consumer's calls under the lock.
func (in *Instance) call(do func(*member) error) error {
	m := in.member
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state < dying && !m.over {
		return do(m)
	}
	m.fenced++
	if m.fenced > maxFencedCalls {
		runtime.Goexit()
	}
	return ErrKilled
}

// identifyValues finds the records that some values stand for.
func (m *member) identifyValues(values [][]byte) (ids []history.ID, err error) {
	for _, value := range values {
		found := m.ids.inValue(value)
		if len(found) == 0 && m.isMarker(value) {
			m.note("the consumer took a transaction marker for a record, as kafka-go's Reader does; that was not counted as output")
		} else if len(found) == 0 {
			err = &SetupError{Problem: fmt.Sprintf("the consumer reported %.80q, which holds no id of this trial; report a record's value or its id", value)}
			m.fail(err)
			return nil, err
		}
		ids = append(ids, found...)
	}
	return ids, nil
}

// isMarker reports whether a value is that of a transaction's end in the log:
// version 0, and the coordinator's epoch.
func (t *trial) isMarker(value []byte) bool {
	return len(value) == 6 && value[0] == 0 && value[1] == 0 &&
		slices.ContainsFunc(t.history.Events, func(e history.Event) bool { return e.Kind == history.Marker })
}

// Output writes records to the sink, one after the other. Each value is a
// record's value, or anything that holds its id. If the sink is elsewhere, it
// is only the place where the harness holds or fails a write.
func (in *Instance) Output(ctx context.Context, values ...[]byte) error {
	return in.call(func(m *member) error {
		ids, err := m.identifyValues(values)
		if len(ids) == 0 {
			return err
		}
		return m.write(ctx, len(ids), ids, true, func(from, until int) error {
			for i := from; i < until; i++ {
				if m.sink.poisoned(ids[i : i+1]) {
					m.reported(ids[from:i])
					return ErrPoison
				}
			}
			m.reported(ids[from:until])
			return nil
		})
	})
}

func (m *member) reported(ids []history.ID) {
	if m.opts.Output.Reported {
		m.took(history.Output, ids)
	} else {
		m.announce(ids)
	}
}

// Skip declares records skipped or dead-lettered on purpose.
func (in *Instance) Skip(ctx context.Context, values ...[]byte) error {
	return in.call(func(m *member) error {
		ids, err := m.identifyValues(values)
		if err == nil {
			err = m.ready(ctx)
		}
		if err == nil {
			m.took(history.Skip, ids)
		}
		return err
	})
}

// Point is a named place at which the consumer can be killed.
func (in *Instance) Point(name string) error {
	return in.call(func(m *member) error {
		m.beginStep(spec.Step(spec.PointPrefix+name), 0)()
		return m.awake()
	})
}

// A Tx is a transaction on a small database that outlives kills, and that all
// instances in a trial share.
type Tx struct {
	state   map[string]string
	outputs [][]byte
	changed bool
}

// Get reads a key, as this transaction sees it.
func (tx *Tx) Get(key string) (value string, ok bool) {
	value, ok = tx.state[key]
	return value, ok
}

// Set writes a key.
func (tx *Tx) Set(key, value string) { tx.state[key], tx.changed = value, true }

// Output writes records to the sink if the transaction commits.
func (tx *Tx) Output(values ...[]byte) { tx.outputs = append(tx.outputs, values...) }

// Transact applies all that work does, or nothing if it returns an error.
// Transactions are serializable: work runs again if another commits meanwhile.
func (in *Instance) Transact(ctx context.Context, work func(*Tx) error) error {
	return in.call(func(m *member) error {
		s := &m.sink
		var tx *Tx
		var ids []history.ID
		version := -1
		// prepare runs work until its result rests on the present state.
		prepare := func() (err error) {
			for version != s.version && err == nil {
				tx, version = &Tx{state: maps.Clone(s.state)}, s.version
				m.unlocked(func() { err = work(tx) })
				if err == nil {
					err = m.ready(ctx)
				}
			}
			if err == nil {
				ids, err = m.identifyValues(tx.outputs)
			}
			return err
		}
		apply := func(int, int) error {
			if err := prepare(); err != nil {
				return err
			}
			if s.poisoned(ids) {
				return ErrPoison
			}
			if tx.changed {
				s.state, s.version = tx.state, s.version+1
			}
			m.reported(ids)
			return nil
		}
		if err := prepare(); err != nil {
			return err
		}
		if len(ids) == 0 {
			return apply(0, 0)
		}
		return m.write(ctx, len(ids), ids, false, apply)
	})
}
