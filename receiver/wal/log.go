// Package wal is a segmented write-ahead log, after Spark's FileBasedWriteAheadLog.
//
// A log is a series of files named log-<start>-<end>, in milliseconds, each a
// run of frames:
//
//	+------------------+------------------+---------+------------------+--
//	| length, 4 bytes  | CRC-32C, 4 bytes | payload | length, 4 bytes  | ...
//	+------------------+------------------+---------+------------------+--
//
// A crash or a failed write can tear the last frame of a file, so nothing is
// ever appended after either: the next write starts a new file. A reader ends
// a file silently at its first bad frame, and goes on with the next file.
package wal

import (
	"errors"
	"io/fs"
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/world"
)

// A Sync mode says how far a write has gone when it is acknowledged.
type Sync string

// The modes.
const (
	// Always syncs each write, which then survives a power loss.
	Always Sync = "always"
	// Never leaves writes to the operating system: they survive a kill only.
	Never Sync = "never"
	// OnClose keeps writes in the process until their segment closes, as a
	// stream to S3 does. Until then even a kill loses them.
	OnClose Sync = "on-close"
)

// Options say how a log is written.
type Options struct {
	// Prefix starts each file name, so that logs can share a directory.
	Prefix string
	Sync   Sync
	// Rolling is how long a segment takes writes.
	Rolling time.Duration
	// Attempts is how often a write is tried, each time in a new segment.
	Attempts int
	// CloseAfterWrite gives each write a segment of its own.
	CloseAfterWrite bool
}

// SurvivesKill reports whether an acknowledged write outlives its process.
func (o Options) SurvivesKill() bool { return o.Sync != OnClose || o.CloseAfterWrite }

// A Handle says where a write went.
type Handle struct {
	File         string
	Offset, Size int64
}

// A Log is the writing end of a log. One task at a time may use it.
type Log struct {
	disk    world.Disk
	options Options

	segments  []segment  // oldest first
	inherited int        // how many of them were there before Open
	file      world.File // the last segment, or nil once that is closed
	size      int64
	held      [][]byte // what OnClose has yet to write
}

// Open continues the log on a disk. It never appends to an existing segment.
func Open(disk world.Disk, o Options) (*Log, error) {
	segments, err := listSegments(disk, o.Prefix)
	if err != nil {
		return nil, err
	}
	return &Log{disk: disk, options: o, segments: segments, inherited: len(segments)}, nil
}

// Write appends one or more whole frames, in pieces of any size. A failed attempt
// may still have reached the disk, so a reader can meet the same frames more than once.
func (l *Log) Write(now time.Duration, frames ...[]byte) (Handle, error) {
	for attempt := 1; ; attempt++ {
		handle, err := l.write(frames, now.Milliseconds())
		if err == nil {
			return handle, nil
		}
		err = errors.Join(err, l.Close())
		if attempt >= l.options.Attempts {
			return Handle{}, err
		}
	}
}

func (l *Log) write(frames [][]byte, now int64) (Handle, error) {
	if l.file == nil || now > l.last().end {
		if err := l.roll(now); err != nil {
			return Handle{}, err
		}
	}
	handle := Handle{File: l.last().name, Offset: l.size}
	for _, piece := range frames {
		handle.Size += int64(len(piece))
	}
	l.size += handle.Size

	var err error
	switch l.options.Sync {
	case OnClose:
		l.held = append(l.held, slices.Concat(frames...))
	case Never:
		err = l.file.Append(frames...)
	default:
		err = appendAndSync(l.file, frames)
	}
	if err == nil && l.options.CloseAfterWrite {
		err = l.Close()
	}
	return handle, err
}

func appendAndSync(file world.File, pieces [][]byte) error {
	if err := file.Append(pieces...); err != nil {
		return err
	}
	return file.Sync()
}

func (l *Log) last() segment { return l.segments[len(l.segments)-1] }

func (l *Log) roll(now int64) error {
	if err := l.Close(); err != nil {
		return err
	}
	// A second segment in one millisecond must not take the first one's name.
	if len(l.segments) > 0 {
		now = max(now, l.last().start+1)
	}
	next := newSegment(l.options.Prefix, now, now+l.options.Rolling.Milliseconds())
	l.segments = append(l.segments, next)
	file, err := l.disk.Create(next.name)
	if err == nil {
		l.file, l.size = file, 0
	}
	return err
}

// Close ends the current segment. A later Write starts another.
func (l *Log) Close() (err error) {
	file, held := l.file, l.held
	l.file, l.held = nil, nil
	if file == nil {
		return nil
	}
	if len(held) > 0 {
		err = appendAndSync(file, held)
	}
	return errors.Join(err, file.Close())
}

// Clean deletes the closed segments that end before a time, oldest first.
// After an error, the rest wait for the next call.
func (l *Log) Clean(before time.Duration) error {
	for len(l.segments) > 0 && l.segments[0].end < before.Milliseconds() {
		if len(l.segments) == 1 && l.file != nil {
			break
		}
		if err := l.disk.Remove(l.segments[0].name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		l.segments, l.inherited = slices.Delete(l.segments, 0, 1), max(l.inherited-1, 0)
	}
	return nil
}

// Inherited reports whether segments from before Open are still there.
func (l *Log) Inherited() bool { return l.inherited > 0 }
