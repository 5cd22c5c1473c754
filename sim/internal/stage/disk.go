package stage

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// areaParts gives the parts whose faults hit appends to an area.
var areaParts = map[world.Area][]spec.Part{
	world.WALArea:        {spec.OnWAL},
	world.BlockLogArea:   {spec.OnWAL},
	world.CheckpointArea: {spec.OnCheckpoint},
	world.CommitLogArea:  {spec.OnCommit, spec.OnCheckpoint},
}

// disks is the job's checkpoint folder.
type disks struct {
	run    *run
	areas  []*directory // in order of first use
	open   []*file
	random *rand.Rand
	// unsynced counts the files with an append since their last sync. It errs
	// on the high side: a removed file stays counted.
	unsynced int
	// busy counts the operations under way. They run to their end even if their
	// process dies, and what is left on the disk is known only then.
	busy sync.WaitGroup
}

func (d *disks) area(area world.Area) *directory {
	for _, dir := range d.areas {
		if dir.area == area {
			return dir
		}
	}
	disk, err := d.run.platform.Disk(area)
	d.run.must("making a directory", err)
	dir := &directory{run: d.run, area: area, disk: disk, parts: areaParts[area], written: &d.run.history.Usage.CheckpointBytes}
	if dir.parts[0] == spec.OnWAL {
		dir.written = &d.run.history.Usage.WALBytes
	}
	d.areas = append(d.areas, dir)
	return dir
}

func (d *disks) offload(operation func() error) (err error) {
	d.busy.Add(1)
	d.run.sched.Offload(func() {
		defer d.busy.Done()
		err = operation()
	})
	return err
}

// closeFiles does what the operating system does for a process that has ended.
func (d *disks) closeFiles() (err error) {
	d.busy.Wait()
	for _, f := range d.open {
		err = errors.Join(err, f.file.Close())
	}
	d.open = nil
	return err
}

func (d *disks) losePower() {
	if d.random == nil {
		d.random = rand.New(rand.NewPCG(uint64(d.run.scenario.Seed), 1))
	}
	for _, dir := range d.areas {
		dir.disk.LosePower(d.random)
	}
}

func (d *disks) wipe() {
	for _, dir := range d.areas {
		names, err := dir.disk.List()
		for _, name := range names {
			err = errors.Join(err, dir.disk.Remove(name))
		}
		d.run.must("dropping the checkpoint", err)
	}
}

// corrupt damages the newest block, or the driver's log where blocks are not
// logged, or the newest checkpoint.
func (d *disks) corrupt(on spec.Part) bool {
	d.busy.Wait()
	if on == spec.OnWAL {
		return d.area(world.WALArea).disk.Corrupt() || d.area(world.BlockLogArea).disk.Corrupt()
	}
	return d.area(world.CheckpointArea).disk.Corrupt()
}

// survey records what a restart would find, judged from the bytes alone.
func (d *disks) survey() {
	r := d.run
	if r.program.Survey == nil {
		return
	}
	found := r.program.Survey(func(area world.Area) world.Files { return d.area(area).disk })
	if found.Unreadable {
		return
	}
	if r.hasPlace(history.Checkpoint) {
		r.record(history.Event{Kind: history.Observe, Name: history.Checkpoint, Positions: found.Positions})
	}
	if slices.Contains(r.program.Parts, spec.OnWAL) {
		var ids []history.Span
		if found.Retained != nil {
			found.Retained(func(records []world.Record) { ids = world.AppendIDs(ids, records) })
		}
		r.record(history.Event{Kind: history.Retained, IDs: ids})
	}
}

// A directory is a world.Disk whose changes are steps.
type directory struct {
	run     *run
	area    world.Area
	disk    Disk
	parts   []spec.Part
	written *int64
}

// io runs an operation of the platform's disk.
func (d *directory) io(operation func() error) (err error) {
	s := d.run.sched
	s.Check()
	if d.run.platform.WallClock {
		err = d.run.disks.offload(operation)
	} else {
		err = operation()
	}
	s.Check()
	if !errors.Is(err, fs.ErrNotExist) {
		d.run.must("using the disk", err)
	}
	return err
}

func (d *directory) step(name spec.Step, operation func() error) error {
	return d.run.steps.do(name, nil, func() error { return d.io(operation) })
}

func (d *directory) List() (names []string, err error) {
	err = d.io(func() (err error) {
		names, err = d.disk.List()
		return err
	})
	return names, err
}

func (d *directory) Read(name string, offset, size int64) (data []byte, err error) {
	err = d.io(func() (err error) {
		data, err = d.disk.Read(name, offset, size)
		return err
	})
	return data, err
}

func (d *directory) Create(name string) (world.File, error) {
	f := &file{dir: d}
	return f, d.run.steps.do("create", nil, func() (err error) {
		// Not offloaded, so that a kill cannot leave the file open and unknown.
		f.file, err = d.disk.Create(name)
		d.run.must("using the disk", err)
		d.run.disks.open = append(d.run.disks.open, f)
		return nil
	})
}

func (d *directory) Rename(from, to string) error {
	return d.step("rename", func() error { return d.disk.Rename(from, to) })
}

func (d *directory) Remove(name string) error {
	return d.step("remove", func() error { return d.disk.Remove(name) })
}

type file struct {
	dir      *directory
	file     world.File
	unsynced bool
}

func (f *file) setUnsynced(unsynced bool) {
	if unsynced && !f.unsynced {
		f.dir.run.disks.unsynced++
	} else if !unsynced && f.unsynced {
		f.dir.run.disks.unsynced--
	}
	f.unsynced = unsynced
}

func (f *file) Append(pieces ...[]byte) error {
	return f.dir.run.steps.doSubject("append", f.dir.parts, func() error {
		for _, data := range pieces {
			*f.dir.written += int64(len(data))
		}
		f.setUnsynced(true)
		return f.dir.io(func() error { return f.file.Append(pieces...) })
	})
}

func (f *file) Sync() error {
	r := f.dir.run
	return r.steps.do("sync", nil, func() error {
		r.sched.Sleep(r.platform.Latency)
		r.history.Usage.Syncs++
		f.setUnsynced(false)
		return f.dir.io(f.file.Sync)
	})
}

func (f *file) Close() error {
	disks := &f.dir.run.disks
	if i := slices.Index(disks.open, f); i >= 0 {
		disks.open = slices.Delete(disks.open, i, i+1)
		f.dir.run.must("using the disk", f.file.Close())
	}
	return nil
}
