package stage

import (
	"fmt"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/sched"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

var sinkParts = []spec.Part{spec.OnSink}

// sink is world.Sink. A write takes record.cost for each record, but sleeps
// once and is recorded as spans: how far it has got follows from the clock.
type sink struct {
	run          *run
	writes       []*write
	transactions []*transaction // open

	// during holds the faults that wait for a record of the current batch.
	during       []*fault
	batchRecords int

	disturbances int
	disturbed    *sched.Signal[taskState]
}

// A write is a call to Write that is under way.
type write struct {
	process *process
	tx      *transaction // nil outside one

	ids      []history.Span // not yet recorded
	total    int
	done     int // before the current stride
	recorded int
	since    time.Duration // when the last record was recorded

	stride     int // records that the current sleep covers
	strideFrom time.Duration
}

func (s *sink) Write(records []world.Record) error { return s.write(records, nil) }

func (s *sink) Skip(records []world.Record) {
	_ = s.run.steps.do("skip", nil, func() error {
		s.run.record(history.Event{Kind: history.Skip, Actor: s.run.actor(), IDs: world.AppendIDs(nil, records)})
		return nil
	})
}

func (s *sink) write(records []world.Record, tx *transaction) error {
	if len(records) == 0 {
		return nil
	}
	r := s.run
	return r.steps.do("write", sinkParts, func() error {
		w := &write{process: r.task().at, tx: tx}
		r.sched.Offload(func() {
			w.total = untilPoison(records)
			w.ids = world.AppendIDs(nil, records[:w.total])
		})
		s.fireDuring()
		for w.done < w.total {
			if err := r.faults.subject(sinkParts, func() error { s.pour(w); return nil }); err != nil {
				return err
			}
		}
		if w.total < len(records) {
			return &world.PoisonError{Index: w.total}
		}
		return nil
	})
}

// pour writes records until they are all in, or a new fault on the sink starts.
func (s *sink) pour(w *write) {
	r, seen := s.run, s.disturbances
	disturbed := func() bool { return s.disturbances != seen }
	s.writes, w.since = append(s.writes, w), r.now()
	for w.done < w.total && !disturbed() {
		w.stride, w.strideFrom = w.total-w.done, r.now()
		if len(s.during) > 0 {
			w.stride = 1
		}
		written := w.stride
		if s.disturbed.AwaitFor(time.Duration(w.stride)*r.program.RecordCost, disturbed) {
			written = s.reached(w) - w.done
		}
		w.done, w.stride, s.batchRecords = w.done+written, 0, s.batchRecords+written
		s.fireDuring()
	}
	s.record(w, w.done)
	s.writes = slices.DeleteFunc(s.writes, func(other *write) bool { return other == w })
}

// reached is how many of a write's records are in the sink by now.
func (s *sink) reached(w *write) int {
	cost := s.run.program.RecordCost
	if cost == 0 || len(s.during) > 0 { // a `during` fault counts whole strides only
		return max(w.done, w.recorded)
	}
	return w.done + min(w.stride, int((s.run.now()-w.strideFrom)/cost))
}

// record makes the write's first n records durable, or part of its transaction.
func (s *sink) record(w *write, n int) {
	if n <= w.recorded {
		return
	}
	var ids []history.Span
	ids, w.ids = history.SplitSpans(w.ids, int64(n-w.recorded))
	w.recorded = n
	if w.tx != nil {
		w.tx.rows = append(w.tx.rows, ids...)
		return
	}
	_ = s.run.stores.write(ids, nil) // with no range there is none to refuse
	s.run.record(history.Event{Kind: history.Output, Actor: w.process.name, Since: w.since, IDs: ids})
	w.since = s.run.now()
}

// settle records every write as far as it has got.
func (s *sink) settle() {
	for _, w := range s.writes {
		s.record(w, s.reached(w))
	}
}

// abandon ends the writes and transactions of a process that died.
func (s *sink) abandon(p *process) {
	s.writes = slices.DeleteFunc(s.writes, func(w *write) bool { return w.process == p })
	for _, tx := range slices.Clone(s.transactions) {
		if tx.process == p {
			tx.Rollback()
		}
	}
}

// disturb makes the writes under way run into a fault that has just begun.
func (s *sink) disturb() {
	s.disturbances++
	s.disturbed.Notify()
}

func (s *sink) beginBatch() { s.batchRecords = 0 }

func (s *sink) endBatch() {
	for _, f := range s.during {
		f.status.Why = fmt.Sprintf("output %d had only %d records", f.Occurrence(), s.batchRecords)
	}
	s.during = nil
}

func (s *sink) fireDuring() {
	for len(s.during) > 0 {
		i := slices.IndexFunc(s.during, func(f *fault) bool { return s.batchRecords >= f.Records })
		if i < 0 {
			break
		}
		f := s.during[i]
		s.settle()
		for _, w := range s.writes { // a record that is half written starts again
			w.strideFrom = s.run.now()
		}
		s.during = slices.Delete(s.during, i, i+1)
		s.run.faults.fire(f)
	}
	s.run.sched.Check()
}
