package stage

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A transaction is world.Transaction. Its rows reach the sink only on Commit.
type transaction struct {
	sink    *sink
	process *process
	began   time.Duration
	rows    []history.Span
}

func (s *sink) Begin() world.Transaction {
	tx := &transaction{sink: s, process: s.run.task().at, began: s.run.now()}
	s.transactions = append(s.transactions, tx)
	return tx
}

func (tx *transaction) Write(records []world.Record) error { return tx.sink.write(records, tx) }

func (tx *transaction) Absorb(other world.Transaction) {
	tx.rows = append(tx.rows, other.(*transaction).close()...)
}

func (tx *transaction) Commit(ranges []store.Advance) error {
	r := tx.sink.run
	err := r.steps.doSubject(spec.StepCommit, saveParts, func() error {
		if err := r.stores.write(tx.rows, ranges); err != nil {
			return err
		}
		if rows := tx.close(); len(rows) > 0 {
			r.record(history.Event{Kind: history.Output, Actor: r.actor(), Since: tx.began, IDs: rows})
		}
		positions := make([]history.Position, len(ranges))
		for i, advance := range ranges {
			positions[i] = history.Position{Partition: advance.Partition, Offset: advance.Until}
		}
		r.record(history.Event{Kind: history.Commit, Name: history.Store, Actor: r.actor(), Positions: positions})
		return nil
	})
	tx.Rollback() // of nothing, if the commit was applied
	return err
}

func (tx *transaction) Rollback() {
	if rows := tx.close(); len(rows) > 0 {
		tx.sink.run.record(history.Event{Kind: history.Rollback, Actor: tx.process.name, Since: tx.began, IDs: rows})
	}
}

// close ends the transaction and hands over its rows.
func (tx *transaction) close() (rows []history.Span) {
	tx.sink.transactions = slices.DeleteFunc(tx.sink.transactions, func(open *transaction) bool { return open == tx })
	rows, tx.rows = tx.rows, nil
	return rows
}
