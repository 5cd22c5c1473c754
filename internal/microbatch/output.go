package microbatch

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A Batch is the input that one tick fixed.
type Batch struct {
	// Ranges are the offsets that the batch covers, and Records their number.
	Ranges  []world.Range
	Records int64
	// Tasks is empty for an empty batch.
	Tasks []Task
	// AfterOutput, if set, runs on the driver in the job that outputs the
	// batch, empty or not, once its tasks have succeeded.
	AfterOutput func() error
	// Commit, if set, makes the output transactional. It receives the rows of
	// every task, not yet visible, in place of AfterOutput.
	Commit func(rows world.Transaction) error
}

// printed is how many records DStream.print shows. It takes one more, to
// know whether to add an ellipsis.
const printed = 10

var (
	errNotSerializable = fmt.Errorf("NotSerializableException: a ConsumerRecord cannot be sent to the driver (%w)", errFinal)
	errEnough          = errors.New("enough records")
)

// Output runs the batch's jobs in order, one per output operation, and
// returns the last job's error. It reports each failed job to failed, which
// says whether to go on.
//
// The job that reaches the sink is `write` or, without one, the first. Any
// other reads the batch afresh and shows it on a console that nobody audits.
func (p *Pool) Output(b Batch, failed func(error) (goOn bool)) (err error) {
	for i, operation := range p.config.outputs {
		if operation == outputWrite || i == 0 && !p.config.Writes() {
			err = p.deliver(b, operation)
			if err != nil && len(b.Tasks) > 0 {
				p.w.Record(history.Event{Kind: history.Abandon, Name: history.JobFailed, Ranges: b.Ranges, Detail: err.Error()})
			}
		} else {
			_, err = p.take(b, operation)
		}
		if err != nil && !failed(err) {
			break
		}
	}
	return err
}

func (p *Pool) deliver(b Batch, operation string) error {
	var rows world.Transaction
	if b.Commit != nil {
		rows = p.w.Sink().Begin()
	}
	var err error
	if len(b.Tasks) > 0 {
		err = p.w.Step(spec.StepOutput, func() error {
			if operation != outputWrite {
				return p.print(b, operation)
			}
			return p.Run(b.Tasks, func(t Task) error { return p.writeTask(t, rows) })
		})
	}
	switch {
	case rows != nil && err != nil:
		rows.Rollback()
	case rows != nil:
		err = b.Commit(rows)
	case err == nil && b.AfterOutput != nil:
		err = b.AfterOutput()
	}
	return err
}

// writeTask writes straight to the sink or, if the attempt succeeds, into rows.
func (p *Pool) writeTask(t Task, rows world.Transaction) error {
	if rows == nil {
		return t.Read(func(records []world.Record) error { return p.write(p.w.Sink().Write, records) })
	}
	attempt := p.w.Sink().Begin()
	if err := t.Read(func(records []world.Record) error { return p.write(attempt.Write, records) }); err != nil {
		attempt.Rollback()
		return err
	}
	rows.Absorb(attempt)
	return nil
}

// write applies on.poison to what the sink refuses.
func (p *Pool) write(to func([]world.Record) error, records []world.Record) error {
	for len(records) > 0 {
		err := to(records)
		poison, ok := errors.AsType[*world.PoisonError](err)
		if !ok || !p.config.skipPoison {
			return err
		}
		p.w.Sink().Skip(records[poison.Index : poison.Index+1])
		records = records[poison.Index+1:]
	}
	return nil
}

// print shows the first records, and the whole batch counts as consumed.
func (p *Pool) print(b Batch, operation string) error {
	first, err := p.take(b, operation)
	if err != nil {
		return err
	}
	if len(first) > printed {
		first = first[:printed]
		p.w.Record(history.Event{Kind: history.Abandon, Name: history.NotPrinted, Ranges: b.Ranges,
			Detail: fmt.Sprintf("print showed %d of %d records", printed, b.Records)})
	}
	return p.write(p.w.Sink().Write, first)
}

// take brings print's records to the driver, reading only the partitions that it needs.
func (p *Pool) take(b Batch, operation string) ([]world.Record, error) {
	var first []world.Record
	for i := 0; i < len(b.Tasks) && len(first) <= printed; i++ {
		err := p.Run(b.Tasks[i:i+1], func(t Task) error {
			taken := first
			err := t.Read(func(records []world.Record) error {
				for _, r := range records[:min(len(records), printed+1-len(taken))] {
					taken = append(taken, world.Record{Offset: r.Offset, Key: bytes.Clone(r.Key), Value: bytes.Clone(r.Value)})
				}
				if len(taken) > printed {
					return errEnough
				}
				return nil
			})
			switch {
			case err != nil && !errors.Is(err, errEnough):
				return err
			case operation == outputPrintRaw && len(taken) > 0:
				return errNotSerializable
			}
			first = taken
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return first, nil
}
