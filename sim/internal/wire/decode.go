package wire

import (
	"encoding/binary"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/internal/varint"
	"github.com/offsetlab/offsetlab/sim/world"
)

// More of the layout of a record batch's header.
const (
	magicAt      = 16
	attributesAt = 21
	lastDeltaAt  = 23
	countAt      = 57
	// smallestRecord has one byte for its length and for each of its six fields.
	smallestRecord = 7
)

// End is where an answer says that the log ends for a client of that isolation level.
func End(answer *kmsg.FetchResponseTopicPartition, isolation int8) int64 {
	if isolation != 0 {
		return answer.LastStableOffset
	}
	return answer.HighWatermark
}

// Decode adds the records of an answer, from f.Next on, to f, and moves f.Next
// past them. They point into the answer.
func Decode(f *world.Fetched, answer *kmsg.FetchResponseTopicPartition, isolation int8) error {
	if decodePlain(f, answer.RecordBatches) {
		return nil
	}
	return decodeAny(f, answer, isolation)
}

// decodePlain reads sound batches that are neither compressed nor part of a
// transaction, several times faster than kgo, whose records hold much more. For
// anything else it returns false and leaves f as it was.
func decodePlain(f *world.Fetched, data []byte) bool {
	total := 0
	for batch, rest := cutBatch(data); batch != nil; batch, rest = cutBatch(rest) {
		if len(batch) < headerBytes || batch[magicAt] != 2 || binary.BigEndian.Uint16(batch[attributesAt:]) != 0 {
			return false
		}
		total += int(min(binary.BigEndian.Uint32(batch[countAt:]), uint32(len(batch)/smallestRecord)))
	}
	records, next := f.Records, f.Next
	if records == nil && total > 0 {
		records = world.NewRecords(total)
	}
	records = slices.Grow(records, total)
	for batch, rest := cutBatch(data); batch != nil; batch, rest = cutBatch(rest) {
		base := int64(binary.BigEndian.Uint64(batch))
		end := base + int64(int32(binary.BigEndian.Uint32(batch[lastDeltaAt:]))) + 1
		if end <= next {
			continue
		}
		sound := binary.BigEndian.Uint32(batch[checksumStart:]) == crc32.Checksum(batch[checksumEnd:], castagnoli)
		if sound {
			records, sound = appendRecords(records, batch, base, next)
		}
		if !sound {
			return false
		}
		next = end
	}
	f.Records, f.Next = records, next
	return true
}

// cutBatch returns nil for the part of a batch with which an answer may end.
func cutBatch(data []byte) (batch, rest []byte) {
	if len(data) < lengthEnd {
		return nil, nil
	}
	size := lengthEnd + int64(binary.BigEndian.Uint32(data[lengthEnd-4:]))
	if size > int64(len(data)) {
		return nil, nil
	}
	return data[:size], data[size:]
}

func appendRecords(records []world.Record, batch []byte, base, from int64) ([]world.Record, bool) {
	rest := batch[headerBytes:]
	for range binary.BigEndian.Uint32(batch[countAt:]) {
		records = slices.Grow(records, 1)[:len(records)+1]
		r := &records[len(records)-1] // filled in place, since copying what was just written stalls the processor
		if delta, start, end, next := usualRecord(rest); next > 0 {
			r.Offset, r.Key, r.Value, rest = delta, nil, rest[start:end:end], rest[next:]
		} else if *r, rest = anyRecord(rest); rest == nil {
			return nil, false
		}
		if r.Offset += base; r.Offset < from {
			records = records[:len(records)-1]
		}
	}
	return records, true
}

// usualRecord finds the value of a record that has no key, and no number longer
// than two bytes. next is where the record ends, or 0 for any other kind.
func usualRecord(data []byte) (delta int64, start, end, next int) {
	const noKey = 1 // as a varint
	if len(data) < 16 {
		return 0, 0, 0, 0
	}
	head := (*[16]byte)(data)
	size, body := shortVarint(head, 0)
	time, i := shortVarint(head, body+1) // after the attributes
	offset, i := shortVarint(head, i)
	length, start := shortVarint(head, i+1)
	end, next = start+length>>1, body+size>>1
	if (size|time|offset|length)&(1<<14|1) != 0 || head[i&15] != noKey || end > next || next > len(data) {
		return 0, 0, 0, 0
	}
	return int64(offset >> 1), start, end, next
}

// shortVarint leaves the number in zigzag form: bit 0 is set if it is negative,
// and bit 14 if it has more than two bytes.
func shortVarint(head *[16]byte, i int) (zigzag, next int) {
	if b := head[i&15]; b < 0x80 {
		return int(b), i + 1
	}
	return int(head[i&15]&0x7f) | int(head[(i+1)&15])<<7, i + 2
}

// anyRecord gives the offset within the batch. rest is nil if the record is malformed.
func anyRecord(data []byte) (r world.Record, rest []byte) {
	size, i := varint.At(data, 0)
	record, next := varint.BytesAt(data, size, i)
	_, i = varint.At(record, 1) // the time, after the attributes
	r.Offset, i = varint.At(record, i)
	size, i = varint.At(record, i)
	r.Key, i = varint.BytesAt(record, size, i)
	size, i = varint.At(record, i)
	r.Value, i = varint.BytesAt(record, size, i)
	if i > len(record) {
		return r, nil
	}
	return r, data[next:]
}

func decodeAny(f *world.Fetched, answer *kmsg.FetchResponseTopicPartition, isolation int8) error {
	scratch := scratches.Get().(*scratch)
	defer scratch.release()
	opts := kgo.ProcessFetchPartitionOpts{Offset: f.Next, Topic: f.Topic, Partition: f.Index, Pools: scratch.pools}
	if isolation != 0 {
		opts.IsolationLevel = kgo.ReadCommitted()
	}
	decoded, next := kgo.ProcessFetchPartition(opts, answer, decompressor(), nil)
	f.Records, f.Next = slices.Grow(f.Records, len(decoded.Records)), next
	for _, record := range decoded.Records {
		f.Records = append(f.Records, world.Record{Offset: record.Offset, Key: record.Key, Value: record.Value})
	}
	return decoded.Err
}

var decompressor = sync.OnceValue(func() kgo.Decompressor { return kgo.DefaultDecompressor() })

// A scratch lends kgo the records that it decodes into, which are four times
// the size of the ones that are kept.
type scratch struct {
	records []kgo.Record
	pools   []kgo.Pool // itself
}

var scratches = sync.Pool{New: func() any {
	s := new(scratch)
	s.pools = []kgo.Pool{s}
	return s
}}

func (s *scratch) GetRecords(n int) []kgo.Record {
	used := len(s.records)
	s.records = slices.Grow(s.records, n)[:used+n]
	return s.records[used : used+n : used+n]
}

func (*scratch) PutRecords([]kgo.Record) {}

func (s *scratch) release() {
	clear(s.records)
	s.records = s.records[:0]
	scratches.Put(s)
}
