package direct

import (
	"errors"
	"io/fs"
	"strconv"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/internal/microbatch"
	"github.com/offsetlab/offsetlab/sim/world"
)

// batchesKept is spark.sql.streaming.minBatchesToRetain.
const batchesKept = 100

// batchLogs are a query's offset log and commit log. Each has a file per
// batch, named by its number. The offset log's file 0 holds the start offsets,
// as ranges with nothing in them, and needs no commit.
type batchLogs struct {
	offsets, commits world.Disk
	latest           int
}

func (l *batchLogs) writeStart(start positions) error {
	return publish(l.offsets, 0, between(start, start))
}

func (l *batchLogs) writeOffsets(ranges []world.Range) error {
	l.latest++
	return publish(l.offsets, l.latest, ranges)
}

func (l *batchLogs) writeCommit() error { return publish(l.commits, l.latest, nil) }

func publish(disk world.Disk, batch int, ranges []world.Range) error {
	e := codec.NewFrame(24 * len(ranges))
	e.Ranges(ranges)
	if err := microbatch.WriteTemp(disk, e.Seal()); err != nil {
		return err
	}
	return disk.Rename(microbatch.TempFile, strconv.Itoa(batch))
}

func (l *batchLogs) purge() error {
	if l.latest <= batchesKept {
		return nil
	}
	for _, disk := range []world.Disk{l.offsets, l.commits} {
		if err := disk.Remove(strconv.Itoa(l.latest - batchesKept)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// clear stands in for the new temporary directory of a query with no checkpointLocation.
func (l *batchLogs) clear() error {
	for _, disk := range []world.Disk{l.offsets, l.commits} {
		names, err := disk.List()
		for _, name := range names {
			err = errors.Join(err, disk.Remove(name))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

type loggedBatch struct {
	id        int
	ranges    []world.Range
	committed bool
}

func (b *loggedBatch) restartPosition() positions {
	if b.committed {
		return ends(b.ranges)
	}
	return starts(b.ranges)
}

// readLastBatch returns the offset log's newest entry, or nil if it has none.
// There is no falling back to an older one if that is damaged.
func readLastBatch(offsets, commits world.Files) (*loggedBatch, error) {
	names, err := offsets.List()
	b := &loggedBatch{id: -1}
	for _, name := range names {
		if id, err := strconv.Atoi(name); err == nil {
			b.id = max(b.id, id)
		}
	}
	if err != nil || b.id < 0 {
		return nil, err
	}
	name := strconv.Itoa(b.id)
	if err := microbatch.ReadFile(offsets, name, func(d *codec.Decoder) { b.ranges = d.Ranges() }); err != nil {
		return nil, errors.New("the offset log cannot be read: file " + err.Error())
	}
	_, err = commits.Read(name, 0, 0)
	b.committed = err == nil || b.id == 0
	return b, nil
}

func surveyLogs(disk func(world.Area) world.Files) world.Survey {
	last, err := readLastBatch(disk(world.CheckpointArea), disk(world.CommitLogArea))
	if last == nil {
		return world.Survey{Unreadable: err != nil}
	}
	return world.Survey{Positions: last.restartPosition()}
}
