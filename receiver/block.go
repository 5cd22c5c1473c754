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
}

// A chunk is one or more records that follow each other in a partition.
type chunk struct {
	world.Partition
	records []world.Record
}

func (b block) count() (n int) {
	for _, c := range b.chunks {
		n += len(c.records)
	}
	return n
}

func (b block) ranges() []world.Range {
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

// recordOverhead is room for a record's offset and two lengths, in all but rare cases.
const recordOverhead = 10

// serialize returns the block as one frame of the WAL, yet to be sealed.
func (b block) serialize() codec.Encoder {
	size := recordOverhead
	for _, c := range b.chunks {
		for i := range c.records {
			size += recordOverhead + len(c.records[i].Key) + len(c.records[i].Value)
		}
	}
	e := codec.NewFrame(size)
	e.Len(b.count())
	for _, c := range b.chunks {
		for i := range c.records {
			e.Int(c.records[i].Offset)
			e.Bytes(c.records[i].Key)
			e.Bytes(c.records[i].Value)
		}
	}
	return e
}

// deserialize reads a frame's payload. The records share its bytes.
func deserialize(payload []byte) ([]world.Record, error) {
	d := codec.NewDecoder(payload)
	records := make([]world.Record, d.Len())
	for i := range records {
		records[i] = world.Record{Offset: d.Int(), Key: d.Bytes(), Value: d.Bytes()}
	}
	return records, d.Err()
}
