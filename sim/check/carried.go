package check

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// recordsOf returns the records that an event names. Offsets are those of the
// log as it then was, except where a consumer carried records over a Recreate.
func (l *Log) recordsOf(event int, into []span) []span {
	e := &l.h.Events[event]
	if len(e.IDs) > 0 {
		return append(into, e.IDs...)
	}
	if ids, ok := l.carried[event]; ok {
		return append(into, ids...)
	}
	for _, at := range e.Ranges {
		if p := l.named(at.Partition); at.Len() > 0 {
			into = append(into, p.between(p.eraAt(event), at.From, at.Until))
		}
	}
	return into
}

// A conveyor follows records from fetch to block to batch. After a Recreate an
// offset stands for several records, and one block or batch can hold both old
// and new ones, so only what came before tells which are meant.
type conveyor struct {
	*Log
	produced, fetched, stored growingSet
	// These wait for a block, and for a batch. They are taken oldest first.
	buffered, waiting set
	plans             []int
}

// findCarried resolves the offsets of every Block, Plan and Abandon.
func (l *Log) findCarried() {
	l.carried = map[int][]span{}
	c := conveyor{Log: l}
	for i := range l.h.Events {
		switch e := &l.h.Events[i]; e.Kind {
		case history.Produce:
			c.produced.addAll(e.IDs)
		case history.Fetch:
			ids := l.recordsOf(i, nil)
			c.fetched.addAll(ids)
			c.buffered = with(c.buffered, ids)
		case history.Assign: // what was fetched before it may have been dropped
			c.buffered = nil
		case history.Exit:
			c.buffered = nil
			if !history.IsWorker(e.Actor) {
				c.waiting = nil
			}
		case history.Block:
			l.carried[i] = c.take(i, &c.fetched, &c.buffered)
			c.stored.addAll(l.carried[i])
			c.waiting = with(c.waiting, l.carried[i])
		case history.Retained: // it can show a block that was never reported
			c.stored.addAll(e.IDs)
		case history.Plan:
			l.carried[i], c.plans = c.take(i, &c.stored, &c.waiting), append(c.plans, i)
		case history.Abandon:
			if plan := c.planOf(e); plan != none {
				l.carried[i] = l.carried[plan]
			} else {
				l.carried[i] = c.take(i, &c.fetched, &c.waiting, &c.buffered)
			}
		}
	}
}

// planOf finds the batch that an Abandon gives up as a whole, or none.
func (c *conveyor) planOf(abandon *history.Event) int {
	if abandon.Name == history.JobFailed || abandon.Name == history.NotPrinted {
		for _, plan := range slices.Backward(c.plans) {
			if slices.Equal(c.h.Events[plan].Ranges, abandon.Ranges) {
				return plan
			}
		}
	}
	return none
}

// take gives each offset of an event one record: the oldest in a queue, else
// the newest that is known, from one era if that can be, else the one in the present log.
func (c *conveyor) take(event int, known *growingSet, queues ...*set) (ids []span) {
	var taken growingSet
	for _, at := range c.h.Events[event].Ranges {
		p := c.named(at.Partition)
		present, offsets := p.eraAt(event), set{{From: id(at.From), Until: id(max(at.From, at.Until))}}
		claim := func(era int, keep func(set) set) {
			for _, left := range offsets {
				for _, s := range taken.sift(keep(set{p.between(era, int64(left.From), int64(left.Until))}), false) {
					taken.add(s)
					ids = append(ids, s)
					offsets = minus(offsets, set{{From: id(p.offsetOf(s.From)), Until: id(p.offsetOf(s.Until-1) + 1)}})
				}
			}
		}
		for _, queue := range queues {
			before := len(ids)
			for era := range present + 1 {
				claim(era, func(s set) set { return both(s, *queue) })
			}
			for _, s := range ids[before:] { // any that were passed over will not come
				*queue = minus(*queue, set{{From: history.NewID(p.number, 0), Until: s.Until}})
			}
		}
		isKnown := func(s set) set { return known.sift(s, true) }
		for _, least := range []int64{offsets.Len(), 0} {
			for era := present; era >= 0; era-- {
				if taken.sift(isKnown(set{p.between(era, at.From, at.Until)}), false).Len() >= least {
					claim(era, isKnown)
				}
			}
		}
		claim(present, func(s set) set { return c.produced.sift(s, true) })
	}
	return ids
}

func with(s set, ids []span) set {
	for _, more := range ids {
		s.Add(more)
	}
	return s
}
