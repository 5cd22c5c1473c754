package wal_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

// The figures of Spark's WriteAheadLogSuite.
func TestDamagedTails(t *testing.T) {
	for _, c := range []struct {
		name   string
		damage func([]byte) []byte
		want   int
	}{
		{"appended garbage", func(data []byte) []byte { return append(data, "this is no frame"...) }, 100},
		{"appended zeros", func(data []byte) []byte { return append(data, make([]byte, 64)...) }, 100},
		{"one byte cut", func(data []byte) []byte { return data[:len(data)-1] }, 99},
	} {
		t.Run(c.name, func(t *testing.T) {
			disk := virtual.NewDisk()
			name := write(t, open(t, disk, defaults), 0, numbered(100)...)[0].File
			overwrite(t, disk, name, c.damage(contents(t, disk, name)))
			same(t, "the log", numbered(c.want), readAll(t, disk, ""))
		})
	}
}

func TestFilesCutToOneByteDoNotHideLaterFiles(t *testing.T) {
	disk := virtual.NewDisk()
	for _, h := range write(t, open(t, disk, defaults), 2*time.Minute, numbered(4)...)[:2] {
		overwrite(t, disk, h.File, contents(t, disk, h.File)[:1])
	}
	same(t, "the log", []string{"3", "4"}, readAll(t, disk, ""))
}

// Each byte of each of three segments is in turn where the file ends, and then
// has each of its bits flipped.
func TestDamageAtEveryByte(t *testing.T) {
	payloads := []string{"a", "", strings.Repeat("long", 70), "\x00\x00\x00\x00", string(frame("a frame inside")), "b", "c", "d"}
	disk := virtual.NewDisk()
	handles := write(t, open(t, disk, defaults), 30*time.Second, payloads...)

	check := func(what, name string, at int64, unreadable func(wal.Handle) bool) {
		var want []string
		for i, h := range handles {
			if h.File != name || h.Offset+h.Size <= at {
				want = append(want, payloads[i])
			}
			payload, err := wal.Read(disk, h, inline)
			if bad := h.File == name && unreadable(h); bad != (err != nil) || !bad && string(payload) != payloads[i] {
				t.Fatalf("%s: frame %d reads as %q, %v", what, i, payload, err)
			}
		}
		same(t, what, want, readAll(t, disk, ""))
	}
	for _, name := range names(t, disk) {
		sound := contents(t, disk, name)
		for at := range int64(len(sound)) {
			overwrite(t, disk, name, sound[:at])
			check(fmt.Sprintf("%s cut at %d", name, at), name, at, func(h wal.Handle) bool { return at < h.Offset+h.Size })
			for bit := range 8 {
				flipped := slices.Clone(sound)
				flipped[at] ^= 1 << bit
				overwrite(t, disk, name, flipped)
				check(fmt.Sprintf("%s with bit %d of byte %d flipped", name, bit, at), name, at,
					func(h wal.Handle) bool { return h.Offset <= at && at < h.Offset+h.Size })
			}
		}
		overwrite(t, disk, name, sound)
	}
}

// Whatever follows a sound frame, the reader returns that frame, then only
// frames that are really in the file, and then the next file's.
func FuzzReadAll(f *testing.F) {
	f.Add([]byte{})
	f.Add(frame("whole"))
	f.Add(frame("torn")[:10])
	f.Add(append(frame(""), frame("second")...))
	f.Add(make([]byte, 16))
	f.Add([]byte("\xff\xff\xff\xff\x00\x00\x00\x00 a huge length"))
	f.Fuzz(func(t *testing.T, tail []byte) {
		disk := virtual.NewDisk()
		overwrite(t, disk, "log-0-1", append(frame("first"), tail...))
		overwrite(t, disk, "log-2-3", frame("last"))

		got := readAll(t, disk, "")
		if len(got) < 2 || got[0] != "first" || got[len(got)-1] != "last" {
			t.Fatalf("read %q, want first and last around the rest", got)
		}
		var reframed []byte
		for _, payload := range got[1 : len(got)-1] {
			reframed = append(reframed, frame(payload)...)
		}
		if !bytes.HasPrefix(tail, reframed) {
			t.Fatalf("read %q, which the file does not hold", got)
		}
	})
}
