package planted

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

type unsynced struct{ world.File }

func (unsynced) Sync() error { return nil }

func neverSync(w *wrapped, p *world.Program) error {
	w.file = func(area world.Area, f world.File) world.File {
		if area == world.WALArea {
			return unsynced{f}
		}
		return f
	}
	return p.Main(w)
}

func carryOn(w *wrapped, p *world.Program) error {
	w.around(spec.StepBlock, func(store func() error) error {
		if err := store(); err != nil {
			w.Record(history.Event{Kind: history.Note, Name: "block-failed", Detail: "a block was not stored: " + err.Error()})
		}
		return nil
	})
	return p.Main(w)
}

func threadDies(w *wrapped, p *world.Program) error {
	w.around(spec.StepBlock, func(store func() error) error {
		if err := store(); err != nil {
			w.Record(history.Event{Kind: history.Note, Name: "block-failed", Detail: "the thread that stores blocks died: " + err.Error()})
			w.NewSignal().Await(func() bool { return false })
		}
		return nil
	})
	return p.Main(w)
}

// forgiving reports a failed append to failed, and repeats it if that says so.
type forgiving struct {
	world.File
	failed func() (repeat bool)
}

func (f forgiving) Append(pieces ...[]byte) error {
	err := f.File.Append(pieces...)
	if err != nil && f.failed() {
		return f.File.Append(pieces...)
	}
	return err
}

// dequeueFirst leaves the blocks of a failed allocation neither waiting nor in
// a batch. From outside, that is an allocation that succeeds and a batch that
// is never output.
func dequeueFirst(w *wrapped, p *world.Program) error {
	var planning bool
	var plans, outputs int
	var dropped []int // by their number among the plans
	w.file = func(area world.Area, f world.File) world.File {
		if area != world.BlockLogArea {
			return f
		}
		return forgiving{f, func() bool {
			if planning {
				dropped = append(dropped, plans)
			}
			return planning
		}}
	}
	w.around(spec.StepPlan, func(plan func() error) error {
		planning, plans = true, outputs+len(w.planned)+1
		err := plan()
		planning = false
		return err
	})
	w.around(spec.StepOutput, func(output func() error) error {
		outputs++
		if !slices.Contains(dropped, outputs) {
			return output()
		}
		w.Record(history.Event{Kind: history.Abandon, Name: history.NeverBatched, Ranges: w.batch,
			Detail: "their blocks had left the queue when the driver failed to log their batch"})
		return nil
	})
	return p.Main(w)
}

// cleanEarly deletes, after every checkpoint, the WAL files that ended more
// than a batch interval ago. Their names end in that time.
func cleanEarly(w *wrapped, p *world.Program) error {
	w.around(spec.StepCheckpoint, func(checkpoint func() error) error {
		if err := checkpoint(); err != nil {
			return err
		}
		wal := w.Disk(world.WALArea)
		names, err := wal.List()
		for _, name := range names {
			end, _ := strconv.ParseInt(name[strings.LastIndexByte(name, '-')+1:], 10, 64)
			if end < (w.Now() - p.Interval).Milliseconds() {
				err = errors.Join(err, wal.Remove(name))
				w.Survey()
			}
		}
		return err
	})
	return p.Main(w)
}
