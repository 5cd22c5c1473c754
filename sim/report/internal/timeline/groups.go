package timeline

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// A grouping divides a history's events into steps.
type grouping struct {
	// of has each event's group, or -1 for an event that makes no step.
	of []int
	// last has each group's last event.
	last []int
}

// routine reports whether an event is of a kind that comes in great numbers.
func routine(e *history.Event) bool {
	switch e.Kind {
	case history.Start, history.Exit, history.Fault, history.Heal, history.Resume, history.Recreate, history.Delete, history.End:
		return false
	}
	return true
}

// hidden reports whether an event makes no step. Produce and Marker are
// recorded later than they happen, and Retain only echoes a Block.
func hidden(e *history.Event) bool {
	return e.Kind == history.Produce || e.Kind == history.Marker || e.Kind == history.Retain
}

// group gives each event a step of its own if it can, and otherwise joins like
// events within ever longer periods. Events that are not routine, or that a
// cause cites, stay apart unless they alone are too many.
func group(h *history.History, causes []check.Cause, maxSteps int) grouping {
	apart, count := make([]bool, len(h.Events)), 0
	for i := range h.Events {
		apart[i] = !routine(&h.Events[i])
		if apart[i] {
			count++
		}
	}
	for _, c := range causes {
		for _, i := range c.Events {
			if i < len(apart) && !apart[i] && count < maxSteps/6 {
				apart[i], count = true, count+1
			}
		}
	}
	g := grouping{of: make([]int, len(h.Events))}
	if g.try(h, apart, 0, true, maxSteps) {
		return g
	}
	length := max(h.Events[len(h.Events)-1].At, time.Millisecond)
	for _, byActor := range []bool{true, false} {
		for grain := length / time.Duration(maxSteps) / 4; grain < length/2; grain += grain/2 + 1 {
			if g.try(h, apart, grain, byActor, maxSteps) {
				return g
			}
		}
	}
	clear(apart)
	g.try(h, apart, length*16/time.Duration(maxSteps), false, len(h.Events))
	return g
}

// try reports whether a grain gives few enough groups.
func (g *grouping) try(h *history.History, apart []bool, grain time.Duration, byActor bool, maxSteps int) bool {
	type likeness struct {
		kind        history.Kind
		actor, name string
	}
	open, opened := map[likeness]int{}, time.Duration(0)
	g.last = g.last[:0]
	for i := range h.Events {
		e := &h.Events[i]
		if hidden(e) {
			g.of[i] = -1
			continue
		}
		if apart[i] || e.At-opened >= grain {
			clear(open)
			opened = e.At
		}
		key := likeness{kind: e.Kind, name: e.Name}
		if byActor {
			key.actor = e.Actor
		}
		n, ok := open[key]
		if !ok {
			n = len(g.last)
			if n == maxSteps {
				return false
			}
			g.last = append(g.last, i)
			if !apart[i] {
				open[key] = n
			}
		}
		g.of[i], g.last[n] = n, i
	}
	return true
}

// A sum stands for the events of one group.
type sum struct {
	history.Event
	first   time.Duration
	count   int
	records history.Set
}

func (s *sum) add(e *history.Event, records []history.Span) {
	before := s.Event
	s.Event = *e
	s.count++
	if s.count == 1 {
		s.first = e.At
	} else if before.Actor != e.Actor {
		s.Actor = ""
	}
	if e.Kind == history.Retained { // it replaces those before it
		s.records = nil
	}
	for _, span := range records {
		s.records.Add(span)
	}
	if e.Kind == history.Commit && s.count > 1 && len(before.Positions) <= maxSpans {
		s.Positions = slices.Clone(e.Positions)
		for _, p := range before.Positions {
			if !slices.ContainsFunc(e.Positions, func(q history.Position) bool { return q.Partition == p.Partition }) {
				s.Positions = append(s.Positions, p)
			}
		}
		history.SortPositions(s.Positions)
	}
}

// event is one event that says what the whole group did.
func (s *sum) event() *history.Event {
	e := s.Event
	if s.count > 1 || len(e.Ranges) == 0 {
		e.Ranges, e.IDs = nil, s.records
	}
	return &e
}
