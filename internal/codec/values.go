package codec

import (
	"encoding/binary"

	"github.com/offsetlab/offsetlab/internal/varint"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// An Encoder appends values to itself. Numbers are varints, and bytes and
// lists follow their length.
type Encoder []byte

// Int appends a number.
func (e *Encoder) Int(n int64) { *e = binary.AppendVarint(*e, n) }

// Len appends the length of a list.
func (e *Encoder) Len(n int) { e.Int(int64(n)) }

// Bytes appends a byte string.
func (e *Encoder) Bytes(b []byte) {
	e.Len(len(b))
	*e = append(*e, b...)
}

// Text appends a string.
func (e *Encoder) Text(s string) {
	e.Len(len(s))
	*e = append(*e, s...)
}

func (e *Encoder) partition(p history.Partition) {
	e.Text(p.Topic)
	e.Int(int64(p.Index))
}

// Positions appends a list of positions.
func (e *Encoder) Positions(positions []history.Position) {
	e.Len(len(positions))
	for _, p := range positions {
		e.partition(p.Partition)
		e.Int(p.Offset)
	}
}

// Ranges appends a list of ranges.
func (e *Encoder) Ranges(ranges []history.Range) {
	e.Len(len(ranges))
	for _, r := range ranges {
		e.partition(r.Partition)
		e.Int(r.From)
		e.Int(r.Until)
	}
}

// Records appends each record's offset, key and value, but not their number.
func (e *Encoder) Records(records []world.Record) {
	data := *e
	for i := range records {
		r := &records[i]
		data = binary.AppendVarint(data, r.Offset)
		data = append(binary.AppendVarint(data, int64(len(r.Key))), r.Key...)
		data = append(binary.AppendVarint(data, int64(len(r.Value))), r.Value...)
	}
	*e = data
}

// RecordsSize is how many bytes Records appends.
func RecordsSize(records []world.Record) (size int) {
	for i := range records {
		r := &records[i]
		size += varint.Size(r.Offset) + varint.Size(int64(len(r.Key))) + len(r.Key) + varint.Size(int64(len(r.Value))) + len(r.Value)
	}
	return size
}

// A Decoder reads what an Encoder wrote. After the first error every read
// returns a zero value, so Err need only be checked at the end.
type Decoder struct {
	data []byte
	err  error
}

// NewDecoder reads from data, which its byte strings then share.
func NewDecoder(data []byte) *Decoder { return &Decoder{data: data} }

// Err is errDamaged if any read went past the end.
func (d *Decoder) Err() error { return d.err }

// More reports whether anything is left to read.
func (d *Decoder) More() bool { return len(d.data) > 0 }

func (d *Decoder) fail() { d.data, d.err = nil, errDamaged }

// Int reads a number.
func (d *Decoder) Int() int64 {
	n, size := binary.Varint(d.data)
	if size <= 0 {
		d.fail()
		return 0
	}
	d.data = d.data[size:]
	return n
}

// Len reads the length of a list, which is never more than the bytes left.
func (d *Decoder) Len() int {
	n := d.Int()
	if n < 0 || n > int64(len(d.data)) {
		d.fail()
		return 0
	}
	return int(n)
}

// Bytes reads a byte string.
func (d *Decoder) Bytes() []byte {
	n := d.Len()
	b := d.data[:n:n]
	d.data = d.data[n:]
	return b
}

// Text reads a string.
func (d *Decoder) Text() string { return string(d.Bytes()) }

// Records fills records, whose bytes then share the data.
func (d *Decoder) Records(records []world.Record) {
	data, at, size := d.data, 0, int64(0)
	for i := range records {
		r := &records[i]
		r.Offset, at = varint.At(data, at)
		size, at = varint.At(data, at)
		r.Key, at = varint.BytesAt(data, size, at)
		size, at = varint.At(data, at)
		r.Value, at = varint.BytesAt(data, size, at)
	}
	if at > len(data) {
		d.fail()
		return
	}
	d.data = data[at:]
}

func (d *Decoder) partition() history.Partition {
	return history.Partition{Topic: d.Text(), Index: int32(d.Int())}
}

// Positions reads a list of positions.
func (d *Decoder) Positions() []history.Position {
	positions := make([]history.Position, d.Len())
	for i := range positions {
		positions[i] = history.Position{Partition: d.partition(), Offset: d.Int()}
	}
	return positions
}

// Ranges reads a list of ranges.
func (d *Decoder) Ranges() []history.Range {
	ranges := make([]history.Range, d.Len())
	for i := range ranges {
		ranges[i] = history.Range{Partition: d.partition(), From: d.Int(), Until: d.Int()}
	}
	return ranges
}
