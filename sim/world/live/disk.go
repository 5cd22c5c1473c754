package live

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/offsetlab/offsetlab/sim/world"
)

// A disk is a directory of the operating system. It remembers how much of each
// file was synced, since a power loss is acted out by cutting off the rest.
type disk struct {
	dir   string
	fsync bool

	mu      sync.Mutex
	files   map[string]*file
	appends int
	err     error
}

type file struct {
	disk *disk
	os   *os.File

	// Under the disk's lock.
	size, synced int64
	lastAppend   int // the value of disk.appends
	lastSize     int64
}

// note keeps the machine's first failure, which must end the run even if the
// process that met it was killed.
func (d *disk) note(err error) error {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		d.locked(func() { d.err = cmp.Or(d.err, err) })
	}
	return err
}

func (d *disk) failure() (err error) {
	d.locked(func() { err = d.err })
	if err != nil {
		return fmt.Errorf("using the disk: %w", err)
	}
	return nil
}

func (d *disk) locked(work func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	work()
}

func (d *disk) path(name string) string { return filepath.Join(d.dir, name) }

func (d *disk) List() (names []string, err error) {
	entries, err := os.ReadDir(d.dir)
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names, d.note(err)
}

func (d *disk) Read(name string, offset, size int64) (data []byte, err error) {
	defer func() { err = d.note(err) }()
	f, err := os.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if size < 0 || size > info.Size()-offset {
		size = info.Size() - offset
	}
	if offset < 0 || size <= 0 {
		return nil, nil
	}
	data = make([]byte, size)
	_, err = f.ReadAt(data, offset)
	return data, err
}

func (d *disk) Create(name string) (world.File, error) {
	created, err := os.Create(d.path(name))
	f := &file{disk: d, os: created}
	if err := d.changed(err, func() { d.files[name] = f }); err != nil {
		_ = created.Close() // it may be nil
		return nil, err
	}
	return f, nil
}

func (d *disk) Rename(from, to string) error {
	return d.changed(os.Rename(d.path(from), d.path(to)), func() {
		f := d.files[from]
		delete(d.files, from)
		d.files[to] = f
	})
}

func (d *disk) Remove(name string) error {
	return d.changed(os.Remove(d.path(name)), func() { delete(d.files, name) })
}

// changed follows a change to the directory, and makes it durable.
func (d *disk) changed(err error, follow func()) error {
	if err != nil {
		return d.note(err)
	}
	d.locked(follow)
	if !d.fsync || runtime.GOOS == "windows" { // which cannot sync a directory
		return nil
	}
	dir, err := os.Open(d.dir)
	if err == nil {
		err = errors.Join(dir.Sync(), dir.Close())
	}
	return d.note(err)
}

// LosePower drops each file's unsynced tail or, as often, tears it at a random byte.
func (d *disk) LosePower(random *rand.Rand) {
	d.locked(func() {
		for _, name := range slices.Sorted(maps.Keys(d.files)) {
			if f := d.files[name]; f.synced < f.size {
				f.size = f.synced + random.Int64N(2)*random.Int64N(f.size-f.synced)
				f.synced, d.err = f.size, cmp.Or(d.err, os.Truncate(d.path(name), f.size))
			}
		}
	})
}

// Corrupt changes a byte in the middle of the latest append. It reports whether there was one.
func (d *disk) Corrupt() (found bool) {
	d.locked(func() {
		var latest *file
		var path string
		for name, f := range d.files {
			if f.size > 0 && (latest == nil || f.lastAppend > latest.lastAppend) {
				latest, path = f, d.path(name)
			}
		}
		if found = latest != nil; found {
			d.err = cmp.Or(d.err, changeByte(path, max(0, latest.size-1-latest.lastSize/2)))
		}
	})
	return found
}

func changeByte(path string, at int64) error {
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return err
	}
	var b [1]byte
	if _, err = f.ReadAt(b[:], at); err == nil {
		_, err = f.WriteAt([]byte{b[0] + 1}, at)
	}
	return errors.Join(err, f.Close())
}

func (f *file) Append(pieces ...[]byte) error {
	n, err := new(net.Buffers(slices.Clone(pieces))).WriteTo(f.os)
	if d := f.disk; n > 0 {
		d.locked(func() {
			d.appends++
			f.size, f.lastSize, f.lastAppend = f.size+n, n, d.appends
		})
	}
	return f.disk.note(err)
}

// Sync has nothing to flush, since Append holds nothing back.
func (f *file) Sync() (err error) {
	if f.disk.fsync {
		err = f.os.Sync()
	}
	f.disk.locked(func() { f.synced = f.size })
	return f.disk.note(err)
}

func (f *file) Close() error { return f.disk.note(f.os.Close()) }
