package harness

import (
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A readBack follows a sink by listing what it holds: now and then, before each
// commit and after each exit. Only the last listing decides the verdict.
type readBack struct {
	*sink
	busy   sync.Mutex // taken before the trial's lock
	copies map[history.ID]int
	err    error // of the last listing
	stop   func()
}

// watch starts the listings in the background.
func (s *sink) watch() {
	r := s.readBack
	if r == nil {
		return
	}
	ctx, cancel := context.WithCancel(s.ctx)
	done := make(chan struct{})
	r.stop = func() {
		cancel()
		<-done
	}
	go func() {
		defer close(done)
		for pause := slowTick; ; {
			select {
			case <-ctx.Done():
				return
			case <-time.After(pause):
			}
			r.refresh()
			s.locked(func() { pause = min(slowTick+s.clock.quiet()/4, lull/2) })
		}
	}()
}

func (r *readBack) list(of Trial) (ids []history.ID, err error) {
	ctx, cancel := context.WithTimeout(r.ctx, r.drain)
	defer cancel()
	var entries []string
	err = guard(func() (err error) {
		entries, err = r.opts.Output.ReadBack(ctx, of)
		return err
	})
	r.locked(func() {
		for _, entry := range entries {
			ids = append(ids, r.ids.inValue([]byte(entry))...)
		}
	})
	return ids, err
}

// isPrivate reports whether the records of a trial that has ended are out of
// sight for another trial of that number, as with a database in its directory.
func (r *readBack) isPrivate(other int) bool {
	dir, err := os.MkdirTemp("", "offsetlab-trial-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(dir)
	ids, _ := r.list(Trial{Number: other, Dir: dir}) // a database that was never made may well fail
	return len(ids) == 0
}

// refresh records what is new in the sink. A listing may fail meanwhile: a
// table may not exist yet, or be locked by a frozen process. It takes the lock.
func (r *readBack) refresh() {
	r.busy.Lock()
	defer r.busy.Unlock()
	idle := false
	r.locked(func() { idle = !r.seen.records || r.over })
	if idle {
		return
	}
	ids, err := r.list(r.Trial)
	r.locked(func() {
		r.err = err
		if err == nil {
			r.absorb(ids)
		}
	})
}

func (r *readBack) absorb(ids []history.ID) {
	copies := map[history.ID]int{}
	for _, id := range ids {
		copies[id]++
	}
	for _, id := range slices.Sorted(maps.Keys(copies)) {
		for ; r.copies[id] < copies[id]; r.copies[id]++ {
			r.author(id).observe([]history.ID{id})
		}
	}
}

// lookBeforeCommit records what was output before a commit was sent. Both it
// and release take the lock.
//
// If a kill may follow the commit, the process is frozen until release, or a
// listing would give its workers the time to catch up. Writes that are on
// their way to the database get there first, since a kill would not stop them.
func (m *member) lookBeforeCommit() (release func()) {
	const tries = 5
	s, still := &m.sink, false
	m.locked(func() {
		still = s.readBack != nil && m.state == running && slices.ContainsFunc(m.faults.all, func(f *fault) bool {
			return !f.triggered && f.Do == spec.Kill && (f.After == spec.StepCommit || f.After == spec.StepEarlyCommit)
		})
		if still {
			m.process.freeze(true)
			s.commitsWaiting++
		}
	})
	if !still {
		s.look()
		return func() {}
	}
	for try, calm := 0, false; try < tries && !calm; try++ {
		var sent int
		m.locked(func() { sent, calm = s.sent, s.unanswered == 0 })
		time.Sleep(quickTick << try)
		s.look()
		m.locked(func() { calm = calm && s.sent == sent })
	}
	return func() {
		m.locked(func() {
			s.commitsWaiting--
			m.process.freeze(m.state == paused)
		})
	}
}

// settle records what the sink holds in the end.
func (s *sink) settle() {
	r := s.readBack
	if r == nil {
		return
	}
	for _, m := range s.members { // nothing may write or commit behind the listing
		m.process.kill()
		m.fence()
		m.state = gone
	}
	for slices.ContainsFunc(s.members, func(m *member) bool { return !m.returned && s.opts.Command != nil }) {
		s.wait(nil, nil)
	}
	var ids []history.ID
	var err error
	s.unlocked(func() {
		r.busy.Lock()
		defer r.busy.Unlock()
		if ids, err = r.list(r.Trial); err != nil && r.ctx.Err() == nil { // the database may not have noticed the kill yet
			time.Sleep(lull)
			ids, err = r.list(r.Trial)
		}
	})
	if err != nil {
		s.fail(fmt.Errorf("reading the sink back: %w", err))
		return
	}
	r.absorb(ids)
	slices.Sort(ids)
	s.record(history.Event{Kind: history.Readback, IDs: history.SpansOf(ids)})
}
