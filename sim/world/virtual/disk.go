package virtual

import (
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/offsetlab/offsetlab/sim/world"
)

// A Disk is a directory in memory that knows which bytes were synced. Bytes
// once written are never changed in place, so readers can share them.
type Disk struct {
	files   map[string]*file
	appends int
}

type file struct {
	disk *Disk
	// chunks holds the bytes. Appends share a chunk while it has room, so that
	// a log is never copied to grow it.
	chunks       []chunk
	size, synced int64
	lastAppend   int // the value of disk.appends
	lastSize     int64
}

type chunk struct {
	offset int64
	data   []byte
}

const sharedChunk = 16 << 10

// NewDisk returns an empty directory.
func NewDisk() *Disk { return &Disk{files: map[string]*file{}} }

func (d *Disk) find(name string) (*file, error) {
	if f := d.files[name]; f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("%s: %w", name, fs.ErrNotExist)
}

// List implements world.Files.
func (d *Disk) List() ([]string, error) { return slices.Sorted(maps.Keys(d.files)), nil }

// Read implements world.Files.
func (d *Disk) Read(name string, offset, size int64) ([]byte, error) {
	f, err := d.find(name)
	if err != nil {
		return nil, err
	}
	if size < 0 || size > f.size-offset {
		size = f.size - offset
	}
	return f.read(offset, size), nil
}

// Create implements world.Disk.
func (d *Disk) Create(name string) (world.File, error) {
	f := &file{disk: d}
	d.files[name] = f
	return f, nil
}

// Rename implements world.Disk.
func (d *Disk) Rename(from, to string) error {
	f, err := d.find(from)
	if err == nil {
		delete(d.files, from)
		d.files[to] = f
	}
	return err
}

// Remove implements world.Disk.
func (d *Disk) Remove(name string) error {
	_, err := d.find(name)
	delete(d.files, name)
	return err
}

// LosePower drops each file's unsynced tail or, as often, tears it at a random byte.
func (d *Disk) LosePower(random *rand.Rand) {
	names, _ := d.List()
	for _, name := range names {
		if f := d.files[name]; f.synced < f.size {
			f.replace(f.read(0, f.synced+random.Int64N(2)*random.Int64N(f.size-f.synced)))
		}
	}
}

// Corrupt flips a byte in the middle of the latest append. It reports whether there was one.
func (d *Disk) Corrupt() bool {
	var latest *file
	for _, f := range d.files {
		if f.size > 0 && (latest == nil || f.lastAppend > latest.lastAppend) {
			latest = f
		}
	}
	if latest == nil {
		return false
	}
	data, synced := slices.Clone(latest.read(0, latest.size)), latest.synced
	data[max(0, latest.size-1-latest.lastSize/2)]++
	latest.replace(data)
	latest.synced = synced
	return true
}

func (f *file) read(offset, size int64) []byte {
	if offset < 0 || size <= 0 {
		return nil
	}
	i, found := slices.BinarySearchFunc(f.chunks, offset, func(c chunk, offset int64) int { return int(c.offset - offset) })
	if !found {
		i--
	}
	data := f.chunks[i].data[offset-f.chunks[i].offset:]
	if int64(len(data)) < size {
		data = append(make([]byte, 0, size), data...)
		for i++; int64(len(data)) < size; i++ {
			next := f.chunks[i].data
			data = append(data, next[:min(len(next), int(size)-len(data))]...)
		}
	}
	return data[:size:size]
}

func (f *file) replace(data []byte) {
	f.chunks = []chunk{{0, data}}
	f.size, f.synced = int64(len(data)), int64(len(data))
}

func (f *file) Append(pieces ...[]byte) error {
	before := f.size
	for _, data := range pieces {
		if last := len(f.chunks) - 1; last >= 0 && len(f.chunks[last].data)+len(data) <= cap(f.chunks[last].data) {
			f.chunks[last].data = append(f.chunks[last].data, data...)
		} else if len(data) > 0 {
			f.chunks = append(f.chunks, chunk{f.size, newChunk(data, int(min(f.size, sharedChunk)))})
		}
		f.size += int64(len(data))
	}
	if f.size > before {
		f.disk.appends++
		f.lastSize, f.lastAppend = f.size-before, f.disk.appends
	}
	return nil
}

// newChunk copies data into at least so much room.
func newChunk(data []byte, room int) []byte {
	if len(data) >= room {
		return slices.Clone(data)
	}
	return append(make([]byte, 0, room), data...)
}

func (f *file) Sync() error {
	f.synced = f.size
	return nil
}

func (f *file) Close() error { return nil }
