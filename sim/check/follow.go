package check

import (
	"slices"
	"sort"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A Follower steps through a history and tells how things stand, by the same
// rules as Judge.
type Follower struct {
	r    *replay
	next int
	// memory holds the records that each actor has fetched and not yet dealt with.
	memory map[string]set
	read   map[*partition]reading
}

// A reading is how far an actor has fetched a partition.
type reading struct {
	actor  string
	offset int64
}

// A Standing is the state of one partition at one moment. An offset that does
// not exist is -1.
type Standing struct {
	// Read follows the last record that a living process fetched, and Output
	// the highest that was output.
	Read, Output int64
	// Stored has the position in each of History.Places.
	Stored []int64
	// Next is the first record that a restart would read from Kafka.
	Next history.ID
	// InMemory, InWAL and InSink count records. InWAL counts only those that a
	// restart would recover, and that are not yet in the sink.
	InMemory, InWAL, InSink int64
	// Exposed counts the owed records below Next that are in neither the sink
	// nor the WAL. Those that are still so at the end are lost.
	Exposed int64
	// Uncommitted counts the records from Next on that have been output.
	Uncommitted int64
}

// Follow returns a Follower that stands before the first event.
func Follow(log *Log) *Follower {
	return &Follower{r: newReplay(log), memory: map[string]set{}, read: map[*partition]reading{}}
}

// Step applies the next event and returns the records that it names.
func (f *Follower) Step() []history.Span {
	r := f.r
	r.now, f.next = f.next, f.next+1
	e := &r.h.Events[r.now]
	r.apply(e)
	ids := r.recordsOf(r.now, nil)
	switch e.Kind {
	case history.Resume:
		for _, at := range e.Positions {
			f.read[r.state(at.Partition)] = reading{e.Actor, at.Offset}
		}
	case history.Fetch:
		for _, at := range e.Ranges {
			f.read[r.state(at.Partition)] = reading{e.Actor, at.Until}
		}
		f.hold(e.Actor, ids)
	case history.Block: // it outlives its executor, until an Abandon says otherwise
		f.release(ids)
		f.hold(history.Driver, ids)
	case history.Output, history.Skip, history.Abandon, history.Rollback:
		f.release(ids)
	case history.Exit:
		f.forget(e.Actor)
	}
	return ids
}

func (f *Follower) hold(actor string, ids []span) {
	f.memory[actor] = with(f.memory[actor], ids)
}

func (f *Follower) release(ids []span) {
	for actor, held := range f.memory {
		for _, s := range ids {
			first := sort.Search(len(held), func(i int) bool { return held[i].Until > s.From })
			end := sort.Search(len(held), func(i int) bool { return held[i].From >= s.Until })
			if s.From < s.Until && first < end {
				held = slices.Replace(held, first, end, minus(held[first:end], set{s})...)
			}
		}
		f.memory[actor] = held
	}
}

// forget drops what dies with a process.
func (f *Follower) forget(process string) {
	dies := func(actor string) bool {
		return actor == process || process == history.Driver || actor == "" && !history.IsWorker(process)
	}
	for actor := range f.memory {
		if dies(actor) {
			delete(f.memory, actor)
		}
	}
	for p, at := range f.read {
		if dies(at.actor) {
			delete(f.read, p)
		}
	}
}

// Standing tells how the partition of one of History.Streams stands.
func (f *Follower) Standing(stream int) Standing {
	r, p := f.r, f.r.states[stream]
	all := span{From: history.NewID(stream, 0), Until: history.NewID(stream+1, 0)}
	s := Standing{Read: none, Output: r.reachedOffset(p), Next: p.bound(p.era, max(p.start, r.passed(p, r.resetOffset(p))))}
	if at, ok := f.read[p]; ok {
		s.Read = at.offset
	}
	for _, slot := range p.slots {
		s.Stored = append(s.Stored, slot.offset)
	}
	var memory set
	for _, held := range f.memory {
		for _, piece := range both(set{all}, held) {
			memory.Add(piece)
		}
	}
	if !r.h.ReadUncommitted {
		memory = r.aborted.sift(memory, false)
	}
	s.InMemory = r.excused.sift(memory, false).Len()
	s.InWAL = r.output.seen.sift(r.retained.sift(set{all}, true), false).Len()
	s.InSink = r.output.seen.sift(set{all}, true).Len()
	s.Exposed = r.retained.sift(r.settled.sift(set{{From: all.From, Until: s.Next}}, false), false).Len()
	s.Uncommitted = r.output.seen.sift(set{{From: s.Next, Until: all.Until}}, true).Len()
	return s
}
