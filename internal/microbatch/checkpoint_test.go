package microbatch

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/internal/codec"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

func checkpointAt(seconds time.Duration) *Checkpoint {
	return &Checkpoint{Time: seconds * time.Second, Pending: []time.Duration{time.Second, seconds * time.Second}, Source: []byte("state")}
}

func diskWith(t testing.TB, checkpoints ...*Checkpoint) world.Disk {
	t.Helper()
	dir := &checkpointDir{disk: virtual.NewDisk()}
	for _, c := range checkpoints {
		if err := dir.write(c); err != nil {
			t.Fatal(err)
		}
		if err := dir.prune(); err != nil {
			t.Fatal(err)
		}
	}
	return dir.disk
}

func put(t testing.TB, disk world.Disk, name string, data []byte) {
	t.Helper()
	if err := WriteTemp(disk, data); err != nil {
		t.Fatal(err)
	}
	if err := disk.Rename(TempFile, name); err != nil {
		t.Fatal(err)
	}
}

func wantCheckpoint(t *testing.T, disk world.Disk, want *Checkpoint) {
	t.Helper()
	got, err := ReadCheckpoint(disk)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func TestLastWrittenIsReadFirstWhateverItsTime(t *testing.T) {
	wantCheckpoint(t, diskWith(t, checkpointAt(2), checkpointAt(1)), checkpointAt(1))
}

func TestEmptyDirectoryHasNoCheckpoint(t *testing.T) {
	disk := diskWith(t)
	if err := WriteTemp(disk, checkpointAt(1).encode()); err != nil {
		t.Fatal(err)
	}
	wantCheckpoint(t, disk, nil)
}

func TestTenFilesAreKept(t *testing.T) {
	var all []*Checkpoint
	for seconds := range time.Duration(12) {
		all = append(all, checkpointAt(seconds+1), checkpointAt(seconds+1))
	}
	names, _ := diskWith(t, all...).List()
	if len(names) != 10 || !slices.Contains(names, "checkpoint-8000.bk") || !slices.Contains(names, "checkpoint-12000") {
		t.Errorf("kept %v", names)
	}
}

func TestDamageAtEveryByteFallsBackToTheOlderCheckpoint(t *testing.T) {
	whole := checkpointAt(2).encode()
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 0x10
		for _, damaged := range [][]byte{whole[:i], flipped} {
			disk := diskWith(t, checkpointAt(1))
			put(t, disk, "checkpoint-2000", damaged)
			wantCheckpoint(t, disk, checkpointAt(1))

			alone := diskWith(t)
			put(t, alone, "checkpoint-2000", damaged)
			if c, err := ReadCheckpoint(alone); err == nil {
				t.Fatalf("damage at byte %d of the only checkpoint gave %v and no error", i, c)
			}
		}
	}
}

func FuzzReadCheckpoint(f *testing.F) {
	whole := checkpointAt(2).encode()
	f.Add(whole, false)
	f.Add(whole[codec.HeaderSize:], true)
	f.Add([]byte{2, 0xfe, 0xff, 0xff, 0xff, 0x0f}, true)
	f.Fuzz(func(t *testing.T, data []byte, framed bool) {
		if framed { // gets past the checksum, to the decoder
			data = append(codec.NewFrame(0), data...).Seal()
		}
		disk := diskWith(t)
		put(t, disk, "checkpoint-1", data)
		if c, err := ReadCheckpoint(disk); err == nil {
			put(t, disk, "checkpoint-2", c.encode())
			wantCheckpoint(t, disk, c)
		}
	})
}
