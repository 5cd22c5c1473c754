package planted

import (
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// wrapped is a world with hooks. Any of them may be nil.
type wrapped struct {
	world.World
	// step holds hooks that run in place of a step, which they may call.
	step map[spec.Step]func(work func() error) error
	file func(area world.Area, f world.File) world.File
	load func(stored []world.Position) ([]world.Position, error)
	save func(to world.Store, positions []world.Position) error

	// planned holds the ranges of the batches that wait for their output step.
	planned [][]world.Range
	// batch holds the ranges of the latest batch to reach that step.
	batch []world.Range
}

func (w *wrapped) around(name spec.Step, hook func(work func() error) error) {
	if w.step == nil {
		w.step = map[spec.Step]func(func() error) error{}
	}
	w.step[name] = hook
}

func (w *wrapped) Record(e history.Event) {
	if e.Kind == history.Plan {
		w.planned = append(w.planned, e.Ranges)
	}
	w.World.Record(e)
}

func (w *wrapped) Step(name spec.Step, work func() error) error {
	if name == spec.StepOutput {
		w.batch, w.planned = w.planned[0], w.planned[1:]
	}
	if hook := w.step[name]; hook != nil {
		return hook(func() error { return w.World.Step(name, work) })
	}
	return w.World.Step(name, work)
}

// batchEnds returns the positions that follow w.batch.
func (w *wrapped) batchEnds() []world.Position {
	ends := make([]world.Position, len(w.batch))
	for i, r := range w.batch {
		ends[i] = world.Position{Partition: r.Partition, Offset: r.Until}
	}
	return ends
}

func (w *wrapped) Disk(area world.Area) world.Disk { return disk{w.World.Disk(area), w, area} }

type disk struct {
	world.Disk
	w    *wrapped
	area world.Area
}

func (d disk) Create(name string) (world.File, error) {
	f, err := d.Disk.Create(name)
	if err == nil && d.w.file != nil {
		f = d.w.file(d.area, f)
	}
	return f, err
}

func (w *wrapped) Store(place string) world.Store { return store{w.World.Store(place), w} }

type store struct {
	world.Store
	w *wrapped
}

func (s store) Load() ([]world.Position, error) {
	stored, err := s.Store.Load()
	if err != nil || s.w.load == nil {
		return stored, err
	}
	return s.w.load(stored)
}

func (s store) Save(positions []world.Position) error {
	if s.w.save == nil {
		return s.Store.Save(positions)
	}
	return s.w.save(s.Store, positions)
}
