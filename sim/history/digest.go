package history

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// Digest is a fingerprint of the events: two runs with the same digest did
// the same things at the same times.
func (h *History) Digest() string {
	const flushAt = 2048
	hash := sha256.New()
	buf := make(digestBuffer, 0, 2*flushAt)
	for i := range h.Events {
		buf = buf.event(&h.Events[i])
		if len(buf) >= flushAt {
			hash.Write(buf)
			buf = buf[:0]
		}
	}
	hash.Write(buf)
	return hex.EncodeToString(hash.Sum(buf[:0])[:16])
}

type digestBuffer []byte

func (b digestBuffer) int(n int64) digestBuffer { return binary.AppendVarint(b, n) }

func (b digestBuffer) text(s string) digestBuffer { return append(b.int(int64(len(s))), s...) }

func (b digestBuffer) partition(p Partition) digestBuffer { return b.text(p.Topic).int(int64(p.Index)) }

func (b digestBuffer) event(e *Event) digestBuffer {
	b = b.int(int64(e.At)).text(string(e.Kind)).text(e.Actor).text(e.Name).text(e.Detail)
	b = b.int(int64(e.Since)).int(int64(e.Until)).int(int64(len(e.IDs)))
	for _, s := range e.IDs {
		b = b.int(int64(s.From)).int(s.Len())
	}
	b = b.int(int64(len(e.Ranges)))
	for _, r := range e.Ranges {
		b = b.partition(r.Partition).int(r.From).int(r.Until)
	}
	b = b.int(int64(len(e.Positions)))
	for _, p := range e.Positions {
		b = b.partition(p.Partition).int(p.Offset)
	}
	return b
}
