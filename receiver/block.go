package receiver

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/internal/varint"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A block is the records of one block interval.
type block struct {
	due     time.Duration // the end of that interval
	raw     []chunk       // not yet serialized
	rawSize int
	size    int // bytes that all records take in the frame
	serialized
}

// A chunk is one or more records that follow each other in a partition.
type chunk struct {
	records []world.Record
	size    int // in the frame
	// from is their fetch, to be recycled if they are the last of it.
	from *world.Fetched
	last bool
}

// serialized is a block as one frame of the WAL. The payload is one or more
// runs, each a count and so many records.
type serialized struct {
	// frame has a piece for each run, so that it grows without copying. The
	// first starts with the header.
	frame   [][]byte
	records int64
	ranges  []world.Range
	// The rest is for the WAL.
	sealer codec.Sealer
	ids    [][]history.Span // by chunk
}

// runSize is how many bytes are worth serializing ahead of the cut. A fetch is
// then copied while it is in the processor's cache, and its buffer is soon free.
const runSize = 256 << 10

func (b *block) empty() bool { return b.size == 0 }

func (b *block) add(c chunk) {
	c.size = codec.RecordsSize(c.records)
	b.raw, b.rawSize, b.size = append(b.raw, c), b.rawSize+c.size, b.size+c.size
}

func (b *block) takeRaw() []chunk {
	raw := b.raw
	b.raw, b.rawSize = nil, 0
	return raw
}

// add is the last use of the chunks.
func (s *serialized) add(chunks []chunk, logged bool) {
	for len(chunks) > 0 {
		n, count, size := 0, 0, 0
		for ; n < len(chunks) && size < runSize; n++ {
			count, size = count+len(chunks[n].records), size+chunks[n].size
		}
		s.addRun(chunks[:n], count, size, logged)
		chunks = chunks[n:]
	}
}

func (s *serialized) addRun(chunks []chunk, count, size int, logged bool) {
	e := codec.NewFrame(varint.Size(int64(count)) + size)
	if len(s.frame) > 0 {
		e = e[codec.HeaderSize:]
	}
	start := len(e)
	e.Len(count)
	s.ranges = slices.Grow(s.ranges, len(chunks))
	for _, c := range chunks {
		e.Records(c.records)
		s.ranges = append(s.ranges, world.Range{Partition: c.from.Partition, From: c.records[0].Offset, Until: c.records[len(c.records)-1].Offset + 1})
		if logged {
			s.ids = append(s.ids, world.AppendIDs(nil, c.records))
		}
		if c.last {
			c.from.Recycle()
		}
	}
	s.frame, s.records = append(s.frame, e), s.records+int64(count)
	if logged {
		s.sealer.Add(e[start:])
		s.sealer.Seal(s.frame[0])
	}
}

// payload is the frame without its header.
func (s *serialized) payload() [][]byte {
	return append([][]byte{s.frame[0][codec.HeaderSize:]}, s.frame[1:]...)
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

// deserialize passes the records of a frame's payload to emit, a run at a time.
// They share the payload's bytes, and reuse one slice. It decodes inside offload.
func deserialize(payload [][]byte, offload func(work func()), emit func([]world.Record) error) error {
	var run world.Fetched
	defer func() { run.Recycle() }()
	for _, piece := range payload {
		for d := codec.NewDecoder(piece); d.More(); {
			n := d.Len()
			if n > cap(run.Records) {
				run.Records = world.NewRecords(n)
			}
			offload(func() { d.Records(run.Records[:n]) })
			if err := d.Err(); err != nil {
				return err
			}
			if err := emit(run.Records[:n]); err != nil {
				return err
			}
		}
	}
	return nil
}
