package world

import (
	"errors"
	"time"
)

// Kafka is the cluster, as one consumer group sees it. While a broker cannot
// be reached, look-ups retry for a minute, as Kafka's own client does, and
// then return ErrUnavailable.
type Kafka interface {
	// Partitions lists the partitions of the scenario's topics, in order.
	Partitions() ([]Partition, error)
	// Configured lists the partitions that existed when the job was written.
	Configured() []Partition
	// Earliest and Latest return one position for each partition, in order.
	Earliest(partitions []Partition) ([]Position, error)
	Latest(partitions []Partition) ([]Position, error)
	// Fetch reads from each position, at most want records from each if want is above 0,
	// waiting up to timeout until there is something to read. It returns only
	// the partitions that advanced or failed, and so nothing after a timeout.
	Fetch(from []Position, want int, timeout time.Duration) ([]Fetched, error)
	// FetchIf is Fetch, unless wanted no longer holds when there is something to read.
	FetchIf(wanted func() bool, from []Position, want int, timeout time.Duration) ([]Fetched, error)
	// Committed returns the group's positions for the partitions that have one.
	Committed(partitions []Partition) ([]Position, error)
	// Commit sends positions to the group once. It does not wait for a slow broker.
	Commit(positions []Position) error
}

// Fetched is one partition's share of a fetch.
type Fetched struct {
	Partition
	// Records may be empty although Next advanced, past markers or aborted records.
	Records []Record
	Next    int64
	// Err is ErrOutOfRange or nil.
	Err error
	// Release, if set, gives back the bytes of Records. Consumers call Recycle instead.
	Release func()
}

// Errors from Kafka.
var (
	ErrOutOfRange  = errors.New("offset out of range")
	ErrUnavailable = errors.New("the broker is unavailable")
)

// A Group is the membership of the consumer group, which outlives processes.
type Group interface {
	// Join adds a member for the caller's process and returns its unique id,
	// which sorts by name first. If the process dies, the member stays until
	// sessionTimeout has passed. changed is called whenever Members changes
	// or partitions are added.
	Join(name string, sessionTimeout time.Duration, changed func()) (id string)
	Leave(id string)
	// Members lists the ids in order, dead members included.
	Members() []string
}
