package traffic

import (
	"fmt"
	"maps"
	"slices"
	"sort"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A Topic is a topic of the scenario.
type Topic struct {
	Name string
	// Logs has the partitions that exist. Its capacity holds those to come.
	Logs []Log
	// Compacted means that a fault of the scenario compacts the topic.
	Compacted bool
}

// A Log is what the producer knows about one partition.
type Log struct {
	history.Partition
	// Leader is where records are sent. The cluster keeps it up to date.
	Leader int32
	// End is the offset that the next record will get.
	End int64
	// Stream is the partition's number in its records' ids.
	Stream int
	// Largest is about the size of the largest record so far.
	Largest int

	next    history.ID // of the next record
	first   history.ID // of the first record since the topic was created
	markers []int64    // their offsets, ascending
	shares  []share

	unsent   wire.Batches
	lastSent int64 // the offset of the last batch in the request under way
	run      int   // 1 + the index of the pending event that the next record may extend
}

// A share is an open transaction's part of a log.
type share struct {
	of       *source
	first    int64 // meaningless while sequence is 0
	sequence int32
}

// Stable is the last stable offset: where the oldest open transaction began.
func (l *Log) Stable() int64 {
	stable := l.End
	for _, s := range l.shares {
		if s.sequence > 0 {
			stable = min(stable, s.first)
		}
	}
	return stable
}

// IDAt returns the id of the record that was sent to offset.
func (l *Log) IDAt(offset int64) history.ID {
	markers, _ := slices.BinarySearch(l.markers, offset)
	return l.first + history.ID(offset-int64(markers))
}

// Restart notes that the topic was deleted and created again. Offsets start
// over and ids go on. Open transactions will still leave their markers.
func (l *Log) Restart() {
	l.End, l.first, l.markers = 0, l.next, nil
	for i := range l.shares {
		l.shares[i].sequence = 0
	}
}

func (l *Log) shareOf(s *source) int {
	return slices.IndexFunc(l.shares, func(sh share) bool { return sh.of == s })
}

// Topics are in order of name.
type Topics []Topic

func newTopics(s *spec.Scenario) (Topics, []Log, error) {
	topics := make(Topics, 0, len(s.Topics))
	for _, name := range s.TopicNames() {
		if s.Topics[name] < 1 {
			return nil, nil, fmt.Errorf("topic %q needs at least one partition", name)
		}
		topics = append(topics, Topic{Name: name})
	}
	most := maps.Clone(s.Topics)
	for _, f := range s.Faults {
		switch t, err := topics.Named(f.Topic); {
		case err != nil: // the cluster refuses such a fault
		case f.Do == spec.AddPartitions:
			most[t.Name] = max(most[t.Name], f.To)
		case f.Do == spec.Compact:
			t.Compacted = true
		}
	}
	total := 0
	for _, n := range most {
		total += n
	}
	logs := make([]Log, 0, total)
	for i := range topics {
		t, start := &topics[i], len(logs)
		for index := range int32(most[t.Name]) {
			id := history.NewID(len(logs), 0)
			logs = append(logs, Log{Partition: history.Partition{Topic: t.Name, Index: index}, Stream: len(logs), next: id, first: id})
		}
		t.Logs = logs[start : start+s.Topics[t.Name] : len(logs)]
	}
	return topics, logs, nil
}

func (ts Topics) find(name string) *Topic {
	// The last topic needs no comparison, and is usually the only one.
	if i := sort.Search(len(ts)-1, func(i int) bool { return ts[i].Name >= name }); i < len(ts) && ts[i].Name == name {
		return &ts[i]
	}
	return nil
}

// Named finds a topic. An empty name stands for the first.
func (ts Topics) Named(name string) (*Topic, error) {
	if name == "" && len(ts) > 0 {
		return &ts[0], nil
	}
	if t := ts.find(name); t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("the scenario has no topic %q", name)
}

// Log returns nil for a partition that does not exist now.
func (ts Topics) Log(p history.Partition) *Log {
	if t := ts.find(p.Topic); t != nil && p.Index >= 0 && int(p.Index) < len(t.Logs) {
		return &t.Logs[p.Index]
	}
	return nil
}
