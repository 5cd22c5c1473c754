package virtual

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestDiskKeepsWhatWasSyncedAndOnlyAPrefixOfTheRest(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		disk := NewDisk()
		file, _ := disk.Create("log")
		var written []byte
		synced := 0
		for i, size := range rapid.SliceOf(rapid.IntRange(0, 2*sharedChunk)).Draw(t, "sizes") {
			data := bytes.Repeat([]byte{byte(i)}, size)
			_, written = file.Append(data), append(written, data...)
			if rapid.Bool().Draw(t, "sync") {
				_, synced = file.Sync(), len(written)
			}
		}
		from := rapid.IntRange(0, len(written)).Draw(t, "from")
		size := rapid.IntRange(0, len(written)).Draw(t, "size")
		if got, _ := disk.Read("log", int64(from), int64(size)); !bytes.Equal(got, written[from:min(from+size, len(written))]) {
			t.Fatalf("read %d wrong bytes", len(got))
		}

		disk.LosePower(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)))
		left, _ := disk.Read("log", 0, -1)
		if len(left) < synced || !bytes.HasPrefix(written, left) || synced < len(written) && len(left) == len(written) {
			t.Fatalf("%d bytes are left of %d, of which %d were synced", len(left), len(written), synced)
		}
	})
}

func TestCorruptChangesTheLatestAppendAndNoEarlierRead(t *testing.T) {
	disk := NewDisk()
	if disk.Corrupt() {
		t.Error("an empty disk was corrupted")
	}
	newer, _ := disk.Create("a")
	older, _ := disk.Create("b")
	_, _, _ = newer.Append([]byte("first")), older.Append([]byte("other")), newer.Append([]byte("aaa"))
	before, _ := disk.Read("a", 0, -1)
	disk.Corrupt()
	after, _ := disk.Read("a", 0, -1)
	other, _ := disk.Read("b", 0, -1)
	if got := string(before) + " " + string(after) + " " + string(other); got != "firstaaa firstaba other" {
		t.Errorf("got %q", got)
	}
}
