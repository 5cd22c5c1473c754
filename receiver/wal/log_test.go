package wal_test

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/receiver/wal"
	"github.com/offsetlab/offsetlab/sim/world"
	"github.com/offsetlab/offsetlab/sim/world/virtual"
)

func TestSegmentsRollAndReadBackInOrderOfTime(t *testing.T) {
	disk := virtual.NewDisk()
	handles := write(t, open(t, disk, defaults), 30*time.Second, numbered(8)...)

	same(t, "files", []string{"log-0-60000", "log-180000-240000", "log-90000-150000"}, names(t, disk))
	same(t, "the log", numbered(8), readAll(t, disk, ""))
	var byHandle []string
	for _, h := range handles {
		payload, err := wal.Read(disk, h, inline)
		must(t, err)
		byHandle = append(byHandle, string(payload))
	}
	same(t, "reads by handle", numbered(8), byHandle)
}

func TestLogsShareADirectory(t *testing.T) {
	disk := virtual.NewDisk()
	overwrite(t, disk, "a.log-notes", frame("not a segment"))
	for _, prefix := range []string{"", "a.", "b."} {
		o := defaults
		o.Prefix = prefix
		write(t, open(t, disk, o), 0, "for "+prefix)
	}
	for _, prefix := range []string{"", "a.", "b."} {
		same(t, "log "+prefix, []string{"for " + prefix}, readAll(t, disk, prefix))
	}
}

func TestRestartInTheSameMillisecondKeepsEarlierWrites(t *testing.T) {
	disk := virtual.NewDisk()
	for _, payload := range numbered(12) {
		write(t, open(t, disk, defaults), 0, payload)
	}
	same(t, "the log", numbered(12), readAll(t, disk, ""))
}

func TestCleanDeletesClosedSegmentsThatEndBeforeTheThreshold(t *testing.T) {
	disk := virtual.NewDisk()
	log := open(t, disk, defaults)
	handles := write(t, log, 70*time.Second, numbered(3)...)

	must(t, log.Clean(time.Minute))
	same(t, "at the first segment's end", numbered(3), readAll(t, disk, ""))
	must(t, log.Clean(time.Minute+time.Millisecond))
	same(t, "just after it", []string{"2", "3"}, readAll(t, disk, ""))
	if _, err := wal.Read(disk, handles[0], inline); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("reading a cleaned frame: %v, want a missing file", err)
	}
	must(t, log.Clean(time.Hour))
	same(t, "the open segment", []string{"3"}, readAll(t, disk, ""))

	next := open(t, disk, defaults)
	if log.Inherited() || !next.Inherited() {
		t.Errorf("Inherited is %v, then %v after a restart; want false, then true", log.Inherited(), next.Inherited())
	}
	must(t, next.Clean(time.Hour))
	same(t, "files after a restart's clean-up", nil, names(t, disk))
	if next.Inherited() {
		t.Error("Inherited is still true")
	}
}

func TestWhatEachSyncModeSurvives(t *testing.T) {
	payloads := numbered(5) // three fill a segment that closes, and two stay in an open one
	for _, c := range []struct {
		name                      string
		sync                      wal.Sync
		closeAfterWrite           bool
		afterKill, afterPowerLoss int
	}{
		{"always", wal.Always, false, 5, 5},
		{"never", wal.Never, false, 5, 0},
		{"on-close", wal.OnClose, false, 3, 3},
		{"on-close, closed after each write", wal.OnClose, true, 5, 5},
	} {
		t.Run(c.name, func(t *testing.T) {
			o := defaults
			o.Sync, o.CloseAfterWrite = c.sync, c.closeAfterWrite
			if got, want := o.SurvivesKill(), c.afterKill == len(payloads); got != want {
				t.Errorf("SurvivesKill is %v, want %v", got, want)
			}
			fewest := payloads
			for seed := range uint64(50) {
				disk := virtual.NewDisk()
				write(t, open(t, disk, o), 30*time.Second, payloads...)
				same(t, "after a kill", payloads[:c.afterKill], readAll(t, disk, ""))
				disk.LosePower(rand.New(rand.NewPCG(seed, 0)))
				if left := readAll(t, disk, ""); len(left) < len(fewest) {
					fewest = left
				}
			}
			same(t, "after the worst power loss", payloads[:c.afterPowerLoss], fewest)
		})
	}
}

// A tearingDisk fails so many appends, each after half its bytes.
type tearingDisk struct {
	world.Disk
	failures int
}

type tearingFile struct {
	world.File
	disk *tearingDisk
}

func (d *tearingDisk) Create(name string) (world.File, error) {
	file, err := d.Disk.Create(name)
	return tearingFile{file, d}, err
}

func (f tearingFile) Append(pieces ...[]byte) error {
	data := slices.Concat(pieces...)
	if f.disk.failures == 0 {
		return f.File.Append(data)
	}
	f.disk.failures--
	return errors.Join(world.ErrInjected, f.File.Append(data[:len(data)/2]))
}

func TestAWriteHasThreeAttemptsAndATornOneHidesNothing(t *testing.T) {
	disk := &tearingDisk{Disk: virtual.NewDisk()}
	log := open(t, disk, defaults)
	write(t, log, 0, "before")

	disk.failures = 2
	payload, err := wal.Read(disk, write(t, log, 0, "third time")[0], inline)
	must(t, err)
	same(t, "the retried frame", []string{"third time"}, []string{string(payload)})

	disk.failures = 3
	if _, err := log.Write(0, frame("refused")); !errors.Is(err, world.ErrInjected) {
		t.Fatalf("after three failures: %v, want the disk's error", err)
	}
	write(t, log, 0, "after")
	same(t, "the log", []string{"before", "third time", "after"}, readAll(t, disk, ""))
}

func BenchmarkWrite(b *testing.B) {
	for name, size := range map[string]int{"100B": 100, "1MB": 1 << 20} {
		b.Run(name, func(b *testing.B) {
			o := defaults
			o.Rolling = 10 * time.Millisecond
			log, data, now := open(b, virtual.NewDisk(), o), frame(strings.Repeat("x", size)), time.Duration(0)
			b.SetBytes(int64(size))
			for b.Loop() {
				now += time.Duration(size)
				_, err := log.Write(now, data)
				if err := errors.Join(err, log.Clean(now)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
