// Package varint reads zigzag varints in the loops that run once for each
// record. Its functions inline, and spare those loops a check after each field:
// once the data has run out, the index that they return stays beyond it.
package varint

import "math/bits"

// Size is how many bytes n takes.
func Size(n int64) int { return int(uint(bits.Len64(uint64(n<<1^n>>63)|1)+6) / 7) }

// At returns the number at index i, and the index after it.
func At(data []byte, i int) (n int64, next int) {
	var u uint64
	for shift := uint(0); i < len(data); shift += 7 {
		b := data[i]
		u, i = u|uint64(b&0x7f)<<(shift&63), i+1
		if b < 0x80 {
			return int64(u>>1) ^ -int64(u&1), i
		}
	}
	return 0, i + 1
}

// BytesAt returns the n bytes at index i, and the index after them. A negative n stands for nil.
func BytesAt(data []byte, n int64, i int) (b []byte, next int) {
	if n > int64(len(data)-i) {
		return nil, len(data) + 1
	}
	if n < 0 {
		return nil, i
	}
	next = i + int(n)
	return data[i:next:next], next
}
