// Package codec is the byte format of logs and checkpoints: checksummed
// frames, and the values inside them.
//
// A frame is
//
//	+------------------+------------------+---------+
//	| length, 4 bytes  | CRC-32C, 4 bytes | payload |
//	+------------------+------------------+---------+
//
// both big-endian. The checksum covers the payload and then the length, so a torn,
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
	var s Sealer
	s.Add(e[HeaderSize:])
	s.Seal(e)
	return e
}

// A Sealer seals a frame that is made piece by piece, and takes in each while
// it is still in the processor's cache. The zero value has no payload.
type Sealer struct {
	size, sum uint32
}

// Add takes in the next piece of the payload.
func (s *Sealer) Add(piece []byte) {
	s.size, s.sum = s.size+uint32(len(piece)), crc32.Update(s.sum, castagnoli, piece)
}

// Seal fills in the header, with which the frame starts.
func (s *Sealer) Seal(frame []byte) {
	binary.BigEndian.PutUint32(frame, s.size)
	binary.BigEndian.PutUint32(frame[4:], withLength(s.sum, frame))
}

// ReadFrame splits the first frame's payload from what follows it.
func ReadFrame(data []byte) (payload, rest []byte, err error) {
	if len(data) < HeaderSize {
		return nil, nil, errDamaged
	}
	end := HeaderSize + int64(binary.BigEndian.Uint32(data))
	if end > int64(len(data)) || binary.BigEndian.Uint32(data[4:]) != withLength(crc32.Checksum(data[HeaderSize:end], castagnoli), data) {
		return nil, nil, errDamaged
	}
	return data[HeaderSize:end], data[end:], nil
}

func withLength(sum uint32, frame []byte) uint32 { return crc32.Update(sum, castagnoli, frame[:4]) }
