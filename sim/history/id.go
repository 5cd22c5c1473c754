package history

import (
	"encoding/binary"
	"encoding/hex"
)

// An ID names one record for the whole run. It is carried in the record's
// value and owes nothing to its offset: markers and recreated topics shift
// offsets, never ids.
//
// The high bits number a stream, one per partition, and the low bits count
// the records sent to it, so a run of records is a single Span.
type ID uint64

const sequenceBits = 40

// NewID returns the id of a stream's record number seq, counted from 0.
func NewID(stream int, seq int64) ID { return ID(stream)<<sequenceBits | ID(seq) }

// Stream indexes History.Streams.
func (id ID) Stream() int { return int(id >> sequenceBits) }

// Seq is the record's place in its stream.
func (id ID) Seq() int64 { return int64(id & (1<<sequenceBits - 1)) }

// A default record value is an id token, a mark and padding.
const (
	TokenSize   = 18  // "id" and 16 hex digits
	SoundMark   = ' ' // follows the token of an ordinary record
	PoisonMark  = '!' // follows the token of a record that no sink accepts
	tokenPrefix = "id"
)

// AppendToken appends the fixed-width text that stands for id in a value.
func (id ID) AppendToken(dst []byte) []byte {
	var raw [8]byte
	binary.BigEndian.PutUint64(raw[:], uint64(id))
	return hex.AppendEncode(append(dst, tokenPrefix...), raw[:])
}

// ParseToken reads the id at the start of a value.
func ParseToken(value []byte) (ID, bool) {
	if len(value) < TokenSize || string(value[:len(tokenPrefix)]) != tokenPrefix {
		return 0, false
	}
	high, highOK := parseDigits(binary.BigEndian.Uint64(value[len(tokenPrefix):]))
	low, lowOK := parseDigits(binary.BigEndian.Uint64(value[TokenSize-8:]))
	return ID(high<<32 | low), highOK && lowOK
}

// TokenFollows is a shortcut for most neighbours. If it reports true, and before
// starts with a token, then value starts with that of the next id.
func TokenFollows(before, value []byte) bool {
	if len(before) < TokenSize || len(value) < TokenSize {
		return false
	}
	const last = TokenSize - 1
	return [8]byte(before) == [8]byte(value) && [8]byte(before[8:]) == [8]byte(value[8:]) && before[16] == value[16] &&
		value[last] == before[last]+1 && before[last] != '9' && before[last] != 'f'
}

// parseDigits reads eight lower-case hex digits at once, since the sink does
// this for every record. They are sound if writing them gives the text again.
func parseDigits(text uint64) (n uint64, ok bool) {
	const each = 0x0101010101010101
	n = (text&(0xf*each) + 9*(text>>6&each)) & (0xf * each)
	ok = text == n+'0'*each+('a'-'9'-1)*((n+6*each)>>4&each)
	n = (n | n>>4) & 0x00ff00ff00ff00ff
	n = (n | n>>8) & 0x0000ffff0000ffff
	return (n | n>>16) & 0xffffffff, ok
}

// Unreadable stands for output in which no id could be read. It is never
// produced, so it counts as a phantom.
const Unreadable ID = 1<<53 - 2
