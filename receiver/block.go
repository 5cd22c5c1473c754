package receiver

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A block is the records of one block interval, as they were fetched.
type block struct {
	due    time.Duration // the end of that interval
	chunks []chunk
	size   int    // bytes that the records take in the frame
	frame  []byte // once it is cut
}

// A chunk is one or more records that follow each other in a partition.
type chunk struct {
	world.Partition
	records []world.Record
	whole   bool // they are all that a fetch brought
}

func (b *block) count() (n int) {
	for _, c := range b.chunks {
		n += len(c.records)
	}
	return n
}

func (b *block) ranges() []world.Range {
	ranges := make([]world.Range, len(b.chunks))
	for i, c := range b.chunks {
		ranges[i] = world.Range{Partition: c.Partition, From: c.records[0].Offset, Until: c.records[len(c.records)-1].Offset + 1}
	}
	return joinRanges(ranges)
}

// joinRanges orders ranges by partition, in place, and joins those that touch.
// Within a partition their order is kept.
func joinRanges(ranges []world.Range) []world.Range {
	slices.SortStableFunc(ranges, func(a, b world.Range) int { return a.Compare(b.Partition) })
	joined := ranges[:0]
	for _, r := range ranges {
		if last := len(joined) - 1; last >= 0 && joined[last].Partition == r.Partition && joined[last].Until == r.From {
			joined[last].Until = r.Until
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

func (b *block) add(c chunk) {
	b.chunks = append(b.chunks, c)
	b.size += codec.RecordsSize(c.records)
}

// serialize makes the block one frame of the WAL. Only a sealed one has its header.
func (b *block) serialize(seal bool) {
	var count codec.Encoder
	count.Len(b.count())
	size := len(count) + b.size
	e := append(codec.NewFrame(size), count...)
	sum := codec.NewSealer(size)
	for _, c := range b.chunks {
		e.Records(c.records)
		if seal {
			sum.CatchUp(e)
		}
	}
	b.frame = e
}

// recycle follows the last use of the block's records.
func (b *block) recycle() {
	for _, c := range b.chunks {
		if c.whole {
			world.Recycle(c.records)
		}
	}
}

// pieceSize is how many records are decoded at a time, so that a large block
// needs no list of them all.
const pieceSize = 4096

// deserialize passes the records of a frame's payload to emit, in pieces that
// reuse one slice and share the payload's bytes. It decodes inside offload.
func deserialize(payload []byte, offload func(work func()), emit func([]world.Record) error) error {
	d := codec.NewDecoder(payload)
	left := d.Len()
	buffer := make([]world.Record, min(left, pieceSize))
	for left > 0 {
		piece := buffer[:min(left, pieceSize)]
		offload(func() { d.Records(piece) })
		if d.Err() != nil {
			break
		}
		if err := emit(piece); err != nil {
			return err
		}
		left -= len(piece)
	}
	return d.Err()
}
