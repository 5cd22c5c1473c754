// Package codec is the byte format of logs and checkpoints: checksummed
// frames, and the values inside them.
//
// A frame is
//
//	+------------------+------------------+---------+
//	| length, 4 bytes  | CRC-32C, 4 bytes | payload |
//	+------------------+------------------+---------+
//
// both big-endian. The checksum covers the length and the payload, so a torn,
// zeroed or damaged frame is never taken for a whole one.
package codec

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
)

// HeaderSize is the bytes that a frame adds to its payload.
const HeaderSize = 8

// errDamaged means that bytes are cut short or do not match their checksum.
var errDamaged = errors.New("torn or damaged data")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// NewFrame returns an Encoder whose bytes Seal turns into a frame.
func NewFrame(capacity int) Encoder { return make(Encoder, HeaderSize, HeaderSize+capacity) }

// Seal fills in the header of an Encoder that NewFrame made.
func (e Encoder) Seal() []byte {
	binary.BigEndian.PutUint32(e, uint32(len(e)-HeaderSize))
	binary.BigEndian.PutUint32(e[4:], checksum(e))
	return e
}

// A Sealer seals a large frame piece by piece, while each is still in the
// processor's cache.
type Sealer struct {
	length [4]byte
	summed int
	sum    uint32
}

// NewSealer must know the exact size of the payload, since the checksum starts with that.
func NewSealer(size int) Sealer {
	s := Sealer{summed: HeaderSize}
	binary.BigEndian.PutUint32(s.length[:], uint32(size))
	s.sum = crc32.Checksum(s.length[:], castagnoli)
	return s
}

// CatchUp takes in what was added to e since the last call. Once that
// completes the payload, e is sealed.
func (s *Sealer) CatchUp(e Encoder) {
	s.summed, s.sum = len(e), crc32.Update(s.sum, castagnoli, e[s.summed:])
	binary.BigEndian.PutUint32(e[copy(e, s.length[:]):], s.sum)
}

// ReadFrame splits the first frame's payload from what follows it.
func ReadFrame(data []byte) (payload, rest []byte, err error) {
	if len(data) < HeaderSize {
		return nil, nil, errDamaged
	}
	end := HeaderSize + int64(binary.BigEndian.Uint32(data))
	if end > int64(len(data)) || binary.BigEndian.Uint32(data[4:]) != checksum(data[:end]) {
		return nil, nil, errDamaged
	}
	return data[HeaderSize:end], data[end:], nil
}

func checksum(frame []byte) uint32 {
	return crc32.Update(crc32.Checksum(frame[:4], castagnoli), castagnoli, frame[HeaderSize:])
}
