package receiver

import (
	"cmp"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A blockID names one attempt to store a block.
type blockID struct {
	stream  int
	due     time.Duration
	attempt int
}

// A blockInfo is what the driver knows of a stored block.
type blockInfo struct {
	id      blockID
	records int64
	ranges  []world.Range
	handle  wal.Handle // zero without the WAL
	memory  replicas   // not logged, so empty after recovery
}

func (b *blockInfo) inWAL() bool { return b.handle.File != "" }

func rangesOf(blocks []*blockInfo) []world.Range {
	ranges := make([]world.Range, 0, len(blocks))
	for _, b := range blocks {
		ranges = append(ranges, b.ranges...)
	}
	return joinRanges(ranges)
}

// An entry is one frame of the block log.
type entry struct {
	kind   entryKind
	time   time.Duration
	blocks []*blockInfo
}

type entryKind int64

const (
	addition   entryKind = iota + 1 // the blocks wait for a batch
	allocation                      // the blocks are the batch of the tick at time
	cleanUp                         // batches before time are done with
)

// A ledger says which blocks wait and which belong to which batch. It changes
// only by entries, so replaying the block log rebuilds it.
type ledger struct {
	waiting       []*blockInfo
	batches       []entry // allocations, by time
	lastAllocated time.Duration
}

func (l *ledger) apply(e entry) {
	switch e.kind {
	case addition:
		l.waiting = append(l.waiting, e.blocks...)
	case allocation:
		l.stopWaiting(e.blocks)
		if i, found := l.find(e.time); found {
			l.batches[i] = e
		} else {
			l.batches = slices.Insert(l.batches, i, e)
		}
		l.lastAllocated = e.time
	case cleanUp:
		kept, _ := l.find(e.time)
		l.batches = slices.Delete(l.batches, 0, kept)
	}
}

func (l *ledger) stopWaiting(blocks []*blockInfo) {
	if slices.EqualFunc(l.waiting, blocks, func(a, b *blockInfo) bool { return a.id == b.id }) {
		l.waiting = nil
		return
	}
	taken := make(map[blockID]bool, len(blocks))
	for _, b := range blocks {
		taken[b.id] = true
	}
	l.waiting = slices.DeleteFunc(l.waiting, func(b *blockInfo) bool { return taken[b.id] })
}

func (l *ledger) find(tick time.Duration) (int, bool) {
	return slices.BinarySearchFunc(l.batches, tick, func(e entry, t time.Duration) int { return cmp.Compare(e.time, t) })
}

func (l *ledger) blocksOf(tick time.Duration) []*blockInfo {
	if i, found := l.find(tick); found {
		return l.batches[i].blocks
	}
	return nil
}

// replay applies every entry of the block log.
func (l *ledger) replay(files world.Files) error {
	return wal.ReadAll(files, "", func(payload []byte) {
		if e, err := decodeEntry(payload); err == nil {
			l.apply(e)
		}
	})
}

// typicalInfoSize is the bytes of a blockInfo with one range.
const typicalInfoSize = 80

func (e entry) encode() []byte {
	out := codec.NewFrame(16 + typicalInfoSize*len(e.blocks))
	out.Int(int64(e.kind))
	out.Int(int64(e.time))
	out.Len(len(e.blocks))
	for _, b := range e.blocks {
		out.Int(int64(b.id.stream))
		out.Int(int64(b.id.due))
		out.Int(int64(b.id.attempt))
		out.Int(b.records)
		out.Ranges(b.ranges)
		out.Text(b.handle.File)
		out.Int(b.handle.Offset)
		out.Int(b.handle.Size)
	}
	return out.Seal()
}

func decodeEntry(payload []byte) (entry, error) {
	d := codec.NewDecoder(payload)
	e := entry{kind: entryKind(d.Int()), time: time.Duration(d.Int()), blocks: make([]*blockInfo, d.Len())}
	for i := range e.blocks {
		e.blocks[i] = &blockInfo{
			id:      blockID{stream: int(d.Int()), due: time.Duration(d.Int()), attempt: int(d.Int())},
			records: d.Int(),
			ranges:  d.Ranges(),
			handle:  wal.Handle{File: d.Text(), Offset: d.Int(), Size: d.Int()},
		}
	}
	return e, d.Err()
}
