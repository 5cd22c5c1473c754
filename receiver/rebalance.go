package receiver

import (
	"errors"
	"fmt"
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

// An assignment is the partitions that a receiver holds between two rebalances.
type assignment struct {
	// consumed follows the last record that entered the buffer, and committed
	// is what ZooKeeper is known to hold, or noOffset. Both are in order.
	consumed  []world.Position
	committed []int64
	// total counts the partitions of the whole group.
	total int
}

const noOffset = -1

func (r *receiver) join() {
	r.member = r.Group().Join(r.name, r.config.sessionTimeout, func() {
		r.membersChanged = true
		r.changed.Notify()
	})
	r.source.owners.held[r.member] = nil
	r.membersChanged = true
}

// rebalance follows Kafka 0.8, which has no coordinator: each member gives up
// its partitions, works out its share alone, and tries to claim it.
func (r *receiver) rebalance() (err error) {
	defer r.Busy()()
	for range r.config.rebalanceAttempts {
		r.release()
		r.RoundTrip()
		if err = r.claim(); err == nil {
			return nil
		}
		if errors.Is(err, errNoReset) {
			return err
		}
		r.Record(history.Event{Kind: history.Note, Actor: r.name, Name: "rebalance-failed", Detail: err.Error()})
		if r.changed.AwaitFor(r.config.rebalanceBackoff, func() bool { return r.stopping }) {
			return nil
		}
	}
	return fmt.Errorf("no rebalance in %d attempts: %w", r.config.rebalanceAttempts, err)
}

// release stops the fetcher, commits if that is automatic, and frees the partitions.
func (r *receiver) release() {
	if held := r.assignment; held != nil {
		r.assignment = nil
		if r.config.autoCommit {
			r.commitConsumed(held)
		}
		r.Record(history.Event{Kind: history.Assign, Actor: r.name})
	}
	r.source.owners.held[r.member] = nil
}

func (r *receiver) claim() error {
	all, err := r.Kafka().Partitions()
	if err != nil {
		return err
	}
	r.membersChanged = false
	members := r.Group().Members()
	r.awaitsExpiry.set(r, r.source.anyDead(members))
	share := rangeShare(all, slices.Index(members, r.member), len(members))
	if len(share) == 0 {
		return nil
	}
	if err := r.source.owners.claim(r.member, share, members); err != nil {
		return err
	}
	a, err := r.startPositions(share)
	if err != nil {
		return err
	}
	a.total, r.assignment = len(all), a
	r.Go(func() { r.fetch(a) })
	return nil
}

// rangeShare is range assignment: each topic is cut into one run of partitions
// per member, and the first members take one more if it does not come out even.
func rangeShare(all []world.Partition, member, members int) (share []world.Partition) {
	for len(all) > 0 {
		count := 1
		for count < len(all) && all[count].Topic == all[0].Topic {
			count++
		}
		start := func(member int) int { return count/members*member + min(member, count%members) }
		share = append(share, all[start(member):start(member+1)]...)
		all = all[count:]
	}
	return share
}

// startPositions reads ZooKeeper, and resets the partitions that it lacks.
func (r *receiver) startPositions(share []world.Partition) (*assignment, error) {
	stored, err := r.Store(history.ZooKeeper).Load()
	if err != nil {
		return nil, err
	}
	a := &assignment{consumed: make([]world.Position, len(share)), committed: make([]int64, len(share))}
	var found []world.Position
	var missing []world.Partition
	for i, partition := range share {
		a.consumed[i].Partition, a.committed[i] = partition, noOffset
		if at := indexOf(stored, partition); at >= 0 {
			a.consumed[i], a.committed[i] = stored[at], stored[at].Offset
			found = append(found, stored[at])
		} else {
			missing = append(missing, partition)
		}
	}
	fresh, err := r.resetPositions(missing)
	if err != nil {
		return nil, err
	}
	move(a.consumed, fresh)
	r.Record(history.Event{Kind: history.Assign, Actor: r.name, Positions: slices.Clone(a.consumed)})
	r.recordResume(history.ZooKeeper, found)
	r.recordResume(r.config.reset, fresh)
	return a, nil
}

func (r *receiver) recordResume(from string, positions []world.Position) {
	if len(positions) > 0 {
		r.Record(history.Event{Kind: history.Resume, Actor: r.name, Name: from, Positions: positions})
	}
}

// indexOf finds a partition among positions that are in order, or returns -1.
func indexOf(positions []world.Position, partition world.Partition) int {
	i, found := slices.BinarySearchFunc(positions, partition, world.Position.Compare)
	if !found {
		return -1
	}
	return i
}

// move sets some of the positions, which are in order, to new offsets.
func move(positions, to []world.Position) {
	for _, p := range to {
		positions[indexOf(positions, p.Partition)] = p
	}
}
