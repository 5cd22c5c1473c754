package wire

import (
	"encoding/binary"
	"hash/crc32"

	"github.com/twmb/franz-go/pkg/kbin"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/internal/spare"
)

// BatchBytes bounds a batch of several records, like Kafka's batch.size.
const BatchBytes = 16 << 10

// The layout of a record batch's header.
const (
	lengthEnd     = 12
	checksumStart = 17
	checksumEnd   = 21
	headerBytes   = 61
	transactional = 0x10
)

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// A Record is what a producer sends.
type Record struct {
	Key, Value []byte
	Headers    []kmsg.Header
	UnixMilli  int64
}

// A Producer is the identity under which a transaction writes.
type Producer struct {
	ID    int64
	Epoch int16
}

// Batches encodes one partition's records as uncompressed record batches.
// The zero value is empty.
type Batches struct {
	buf  []byte
	ends []int // of the sealed batches

	open     bool
	start    int
	header   kmsg.RecordBatch
	producer *Producer
}

// Begin starts a batch. A transaction gives its producer and the sequence
// number of the first record; other traffic gives nil.
func (b *Batches) Begin(p *Producer, sequence int32, unixMilli int64) {
	b.seal()
	if b.buf == nil {
		b.buf = spare.Bytes.Get(1)
	}
	b.open, b.start, b.producer = true, len(b.buf), p
	b.buf = append(b.buf, make([]byte, headerBytes)...)
	b.header = kmsg.RecordBatch{
		PartitionLeaderEpoch: -1, Magic: 2, FirstTimestamp: unixMilli, MaxTimestamp: unixMilli,
		ProducerID: -1, ProducerEpoch: -1, FirstSequence: -1,
	}
	if p != nil {
		h := &b.header
		h.Attributes, h.ProducerID, h.ProducerEpoch, h.FirstSequence = transactional, p.ID, p.Epoch, sequence
	}
}

// Add appends a record, in a new batch if the last is full or another
// producer's, and returns about how many bytes it took.
func (b *Batches) Add(r *Record, p *Producer, sequence int32) int {
	size := 1 + bytesLen(r.Key) + bytesLen(r.Value) + kbin.VarintLen(int32(len(r.Headers)))
	for _, h := range r.Headers {
		size += kbin.VarintLen(int32(len(h.Key))) + len(h.Key) + bytesLen(h.Value)
	}
	const framing = 12 // the length, and the deltas of time and offset
	if !b.open || b.producer != p || len(b.buf)-b.start+size+framing > BatchBytes {
		b.Begin(p, sequence, r.UnixMilli)
	}
	elapsed, index := r.UnixMilli-b.header.FirstTimestamp, b.header.NumRecords
	buf := kbin.AppendVarint(b.buf, int32(size+kbin.VarlongLen(elapsed)+kbin.VarintLen(index)))
	buf = kbin.AppendVarint(kbin.AppendVarlong(append(buf, 0), elapsed), index)
	buf = kbin.AppendVarintBytes(kbin.AppendVarintBytes(buf, r.Key), r.Value)
	buf = kbin.AppendVarint(buf, int32(len(r.Headers)))
	for _, h := range r.Headers {
		buf = kbin.AppendVarintBytes(kbin.AppendVarintString(buf, h.Key), h.Value)
	}
	b.buf = buf
	b.header.NumRecords++
	b.header.MaxTimestamp = r.UnixMilli
	return size + framing
}

func bytesLen(b []byte) int { return kbin.VarintLen(int32(len(b))) + len(b) }

func (b *Batches) seal() {
	if !b.open {
		return
	}
	batch := b.buf[b.start:]
	b.header.Length = int32(len(batch) - lengthEnd)
	b.header.LastOffsetDelta = b.header.NumRecords - 1
	b.header.AppendTo(batch[:0])
	binary.BigEndian.PutUint32(batch[checksumStart:], crc32.Checksum(batch[checksumEnd:], castagnoli))
	b.ends, b.open = append(b.ends, len(b.buf)), false
}

// Release empties b, and gives up its memory.
func (b *Batches) Release() {
	spare.Bytes.Put(b.buf)
	*b = Batches{}
}

// Empty reports whether there is nothing to take.
func (b *Batches) Empty() bool { return len(b.buf) == 0 }

// Take empties b into dst, one entry for each batch, and also returns the
// number of records in the last. The entries last until b is added to.
func (b *Batches) Take(dst []kmsg.ProduceRequestTopicPartition, partition int32) ([]kmsg.ProduceRequestTopicPartition, int64) {
	b.seal()
	start := 0
	for _, end := range b.ends {
		dst = append(dst, kmsg.ProduceRequestTopicPartition{Partition: partition, Records: b.buf[start:end]})
		start = end
	}
	b.buf, b.ends = b.buf[:0], b.ends[:0]
	return dst, int64(b.header.NumRecords)
}
