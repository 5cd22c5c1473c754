package microbatch

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A Checkpoint is the state from which getOrCreate rebuilds a driver.
type Checkpoint struct {
	// Time is the tick that was just planned, or the batch that just finished.
	Time time.Duration
	// Pending are the ticks whose batches have not succeeded, in order.
	Pending []time.Duration
	// Source is the input stream's own state.
	Source []byte
}

// Reruns reports whether recovery runs the batch of this tick. It reruns the
// checkpoint's own batch even if that had finished.
func (c *Checkpoint) Reruns(tick time.Duration) bool {
	_, pending := slices.BinarySearch(c.Pending, tick)
	return pending || tick >= c.Time
}

func (c *Checkpoint) encode() []byte {
	e := codec.NewFrame(len(c.Source) + 8*len(c.Pending) + 16)
	e.Int(int64(c.Time))
	e.Len(len(c.Pending))
	for _, tick := range c.Pending {
		e.Int(int64(tick))
	}
	e.Bytes(c.Source)
	return e.Seal()
}

func (c *Checkpoint) decode(d *codec.Decoder) {
	c.Time = time.Duration(d.Int())
	c.Pending = make([]time.Duration, d.Len())
	for i := range c.Pending {
		c.Pending[i] = time.Duration(d.Int())
	}
	c.Source = d.Bytes()
}

// ReadCheckpoint returns the newest readable checkpoint, nil if there is
// none, and an error if there are some and all are damaged.
func ReadCheckpoint(files world.Files) (*Checkpoint, error) {
	stored, err := listCheckpoints(files)
	for _, file := range slices.Backward(stored) {
		c := new(Checkpoint)
		if err = ReadFile(files, file.name(), c.decode); err == nil {
			return c, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("no checkpoint can be read: %w", err)
	}
	return nil, nil
}

const (
	checkpointPrefix = "checkpoint-"
	backupSuffix     = ".bk"
	checkpointsKept  = 10
)

type checkpointFile struct {
	millis int64
	backup bool
}

func (f checkpointFile) name() string {
	name := checkpointPrefix + strconv.FormatInt(f.millis, 10)
	if f.backup {
		name += backupSuffix
	}
	return name
}

// compare puts older files first, and a backup before the file that replaced it.
func (f checkpointFile) compare(g checkpointFile) int {
	if f.millis == g.millis && f.backup != g.backup {
		if f.backup {
			return -1
		}
		return 1
	}
	return cmp.Compare(f.millis, g.millis)
}

func listCheckpoints(files world.Files) ([]checkpointFile, error) {
	names, err := files.List()
	var stored []checkpointFile
	for _, name := range names {
		name, backup := strings.CutSuffix(name, backupSuffix)
		if digits, ok := strings.CutPrefix(name, checkpointPrefix); ok {
			if millis, err := strconv.ParseInt(digits, 10, 64); err == nil {
				stored = append(stored, checkpointFile{millis, backup})
			}
		}
	}
	slices.SortFunc(stored, checkpointFile.compare)
	return stored, err
}

// A checkpointDir writes checkpoints as Spark's CheckpointWriter does.
type checkpointDir struct {
	disk    world.Disk
	stored  []checkpointFile // in order
	highest time.Duration
}

func openCheckpointDir(disk world.Disk) (*checkpointDir, error) {
	stored, err := listCheckpoints(disk)
	return &checkpointDir{disk: disk, stored: stored}, err
}

// write names the file after the highest time seen, so that the checkpoint of
// a batch that finishes late is still the one that recovery finds first.
func (d *checkpointDir) write(c *Checkpoint) error {
	d.highest = max(d.highest, c.Time)
	file := checkpointFile{millis: d.highest.Milliseconds()}
	if err := WriteTemp(d.disk, c.encode()); err != nil {
		return err
	}
	if slices.Contains(d.stored, file) {
		backup := checkpointFile{file.millis, true}
		if err := d.disk.Rename(file.name(), backup.name()); err != nil {
			return err
		}
		d.stored = slices.DeleteFunc(d.stored, func(f checkpointFile) bool { return f == file })
		d.add(backup)
	}
	if err := d.disk.Rename(TempFile, file.name()); err != nil {
		return err
	}
	d.add(file)
	return nil
}

func (d *checkpointDir) add(file checkpointFile) {
	if i, found := slices.BinarySearchFunc(d.stored, file, checkpointFile.compare); !found {
		d.stored = slices.Insert(d.stored, i, file)
	}
}

func (d *checkpointDir) prune() error {
	for len(d.stored) > checkpointsKept {
		if err := d.disk.Remove(d.stored[0].name()); err != nil {
			return err
		}
		d.stored = d.stored[1:]
	}
	return nil
}
