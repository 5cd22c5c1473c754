package planted

import (
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

func commitFirst(w *wrapped, p *world.Program) error {
	w.around(spec.StepOutput, func(output func() error) error {
		if err := w.Store(history.Store).Save(w.batchEnds()); err != nil {
			return err
		}
		return output()
	})
	return p.Main(w)
}

// offBy shifts the saved offset of each partition that has had records.
func offBy(shift int64) change {
	return func(w *wrapped, p *world.Program) error {
		w.save = func(to world.Store, positions []world.Position) error {
			shifted := slices.Clone(positions)
			for i := range shifted {
				if shifted[i].Offset > 0 {
					shifted[i].Offset += shift
				}
			}
			return to.Save(shifted)
		}
		return p.Main(w)
	}
}

// checkLogEnd leaves a partition whose log has shrunk to auto.offset.reset.
func checkLogEnd(w *wrapped, p *world.Program) error {
	w.load = func(stored []world.Position) (valid []world.Position, err error) {
		for _, at := range stored {
			end, err := w.Kafka().Latest([]world.Partition{at.Partition})
			if err != nil {
				return nil, err
			}
			if at.Offset <= end[0].Offset {
				valid = append(valid, at)
			}
		}
		return valid, nil
	}
	return p.Main(w)
}

func flushOnStop(w *wrapped, p *world.Program) error {
	var done []world.Position
	w.around(spec.StepOutput, func(output func() error) error {
		err := output()
		if err == nil {
			done = w.batchEnds()
		}
		return err
	})
	if err := p.Main(w); err != nil || done == nil {
		return err
	}
	return w.Kafka().Commit(done)
}

// skipLoneCommit commits only if the last offset read is above the stored
// one, although that names the next record to read.
func skipLoneCommit(w *wrapped, p *world.Program) error {
	w.save = func(to world.Store, positions []world.Position) error {
		stored, err := to.Load()
		if err != nil {
			return err
		}
		moved := slices.DeleteFunc(slices.Clone(positions), func(at world.Position) bool {
			lastRead := at.Offset - 1
			return slices.Contains(stored, world.Position{Partition: at.Partition, Offset: lastRead})
		})
		if len(moved) == 0 {
			return nil
		}
		return to.Save(moved)
	}
	return p.Main(w)
}

// finishFailed hides a failed job from the batch loop. The failure still ends
// the driver, but only once the next tick has written its checkpoint.
func finishFailed(w *wrapped, p *world.Program) (result error) {
	ended, changed := false, w.NewSignal()
	end := func(err error) {
		ended, result = true, err
		changed.Notify()
	}
	w.around(spec.StepOutput, func(output func() error) error {
		if err := output(); err != nil {
			w.Record(history.Event{Kind: history.Abandon, Name: history.JobFailed, Ranges: w.batch, Detail: err.Error()})
			w.Go(func() {
				w.Sleep(p.Interval * 3 / 2)
				end(fmt.Errorf("a batch failed: %w", err))
			})
		}
		return nil
	})
	w.Go(func() { end(p.Main(w)) })
	changed.Await(func() bool { return ended })
	return result
}
