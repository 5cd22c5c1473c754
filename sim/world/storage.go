package world

import (
	"errors"

	"github.com/offsetlab/offsetlab/sim/store"
)

// An Area is one flat directory of the job's checkpoint folder.
type Area string

// The areas. Faults on `wal` hit the first two, on `checkpoint` the last two,
// and on `commit` the last.
const (
	WALArea        Area = "wal"        // received blocks
	BlockLogArea   Area = "block-log"  // the driver's log of blocks and batches
	CheckpointArea Area = "checkpoint" // checkpoints, or the offset log
	CommitLogArea  Area = "commit-log"
)

// Files is a directory to read. A missing file is fs.ErrNotExist.
type Files interface {
	// List returns the file names in order.
	List() ([]string, error)
	// Read returns up to size bytes from offset, or all the rest when size is
	// negative. The caller must not change them.
	Read(name string, offset, size int64) ([]byte, error)
}

// A Disk is a directory that outlives processes. As on HDFS, changes to the
// directory are durable at once; a file's bytes are durable after Sync.
type Disk interface {
	Files
	// Create makes an empty file, in place of any of that name.
	Create(name string) (File, error)
	// Rename replaces any file called to.
	Rename(from, to string) error
	Remove(name string) error
}

// A File is open for appending.
type File interface {
	// Append writes the pieces as one, and does not keep them.
	Append(pieces ...[]byte) error
	Sync() error
	// Close does not sync.
	Close() error
}

// A Sink is where output goes. It reads each record's id from its value and
// spends record.cost on it. A write that fails or is killed part way leaves
// the records before that point in place. No call keeps the records or their bytes.
type Sink interface {
	Write(records []Record) error
	// Skip declares records dead-lettered.
	Skip(records []Record)
	// Begin opens a transaction, which a process's death rolls back.
	Begin() Transaction
}

// A Transaction writes rows and positions to the sink's database, all or nothing.
type Transaction interface {
	Write(records []Record) error
	// Absorb takes over the rows of another transaction, as the driver
	// collects those of a task that succeeded.
	Absorb(other Transaction)
	// Commit also moves the positions of the place history.Store. It returns
	// store.ErrRangeRefused unless every range starts at its stored position.
	Commit(ranges []store.Advance) error
	Rollback()
}

// A PoisonError reports a record that the sink will never accept.
type PoisonError struct {
	// Index is the record's place in the write. Those before it were written.
	Index int
}

func (*PoisonError) Error() string { return "the sink cannot parse a record" }

// A Store keeps a position for each partition.
type Store interface {
	// Load returns every stored position, in order.
	Load() ([]Position, error)
	Save(positions []Position) error
}

// Errors that faults put in place of an operation's result.
var (
	ErrInjected  = errors.New("injected error")
	ErrReplyLost = errors.New("timed out waiting for a reply")
)
