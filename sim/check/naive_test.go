package check_test

import (
	"slices"
	"time"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

// naive applies docs/verdicts.md record by record. It shares no code with the
// checker, and looks at every record again after every event.
type naive struct {
	h         *history.History
	records   map[history.ID]*record
	logs      map[history.Partition]*naiveLog
	positions map[placed]int64
	owns      map[string][]history.Position
	starts    int

	counts   check.Counts
	reread   int64
	fates    map[history.ID]check.Fate
	harms    map[string][]history.ID
	findings map[found]time.Duration
}

type placed struct {
	place string
	history.Partition
}

type found struct {
	Kind  check.FindingKind
	Place string
	history.Partition
}

type record struct {
	history.Partition
	offset                              int64
	produced, aborted, excused, skipped bool
	retained, reordered, ofOldTopic     bool
	removed, passedWhenRemoved, everOut bool
	outputs, copies, fetches            int
}

type naiveLog struct {
	start, end, began, landed int64
	resumedSinceStart         bool
}

func (n *naive) each(spans []history.Span, do func(history.ID, *record)) {
	for _, s := range spans {
		for id := s.From; id < s.Until; id++ {
			if n.records[id] == nil {
				n.records[id] = &record{}
			}
			do(id, n.records[id])
		}
	}
}

// inLog lists what was produced to a partition since it was last recreated.
func (n *naive) inLog(p history.Partition) (records []*record) {
	for _, r := range n.records {
		if r.produced && !r.ofOldTopic && r.Partition == p {
			records = append(records, r)
		}
	}
	return records
}

func judgeNaively(h *history.History) *naive {
	n := &naive{
		h: h, records: map[history.ID]*record{}, logs: map[history.Partition]*naiveLog{}, positions: map[placed]int64{},
		owns: map[string][]history.Position{}, fates: map[history.ID]check.Fate{}, harms: map[string][]history.ID{},
		findings: map[found]time.Duration{},
	}
	for _, p := range h.Streams {
		n.logs[p] = &naiveLog{}
	}
	final := history.Output
	if slices.ContainsFunc(h.Events, func(e history.Event) bool { return e.Kind == history.Readback }) {
		final = history.Readback
	}
	for _, e := range h.Events {
		if e.Kind == final {
			n.each(e.IDs, func(_ history.ID, r *record) { r.copies++ })
		}
		if e.Kind == history.Output {
			n.each(e.IDs, func(_ history.ID, r *record) { r.everOut = true })
		}
	}
	for i, e := range h.Events {
		n.changeLog(e)
		n.consume(i, e)
		n.auditAhead(i, func(r *record) bool { return r.outputs > 0 || r.copies > 0 && !r.everOut })
	}
	n.auditEnd()
	n.count()
	return n
}

func (n *naive) changeLog(e history.Event) {
	switch e.Kind {
	case history.Produce:
		at := e.Ranges[0]
		n.each(e.IDs, func(id history.ID, r *record) {
			r.produced, r.aborted, r.Partition = true, e.Name == history.Aborted, at.Partition
			r.offset = at.From + int64(id-e.IDs[0].From)
		})
		n.logs[at.Partition].end = at.Until
	case history.Marker:
		n.logs[e.Ranges[0].Partition].end++
	case history.Delete:
		for _, at := range e.Positions {
			n.remove(at.Partition, at.Offset)
		}
	case history.Recreate:
		for p, log := range n.logs {
			if p.Topic != e.Name {
				continue
			}
			n.remove(p, log.end)
			for _, r := range n.inLog(p) {
				r.ofOldTopic = true
			}
			*log = naiveLog{resumedSinceStart: log.resumedSinceStart}
		}
	case history.Compact:
		n.each(e.IDs, func(_ history.ID, r *record) { r.excused = true })
	case history.Exempt:
		for _, at := range e.Positions {
			for _, r := range n.inLog(at.Partition) {
				r.excused = r.excused || r.offset < at.Offset
			}
		}
	}
}

func (n *naive) remove(p history.Partition, below int64) {
	log := n.logs[p]
	for _, r := range n.inLog(p) {
		if r.offset < below && !r.removed {
			r.removed, r.passedWhenRemoved = true, n.restartSkips(r, log.began)
		}
	}
	log.start = max(log.start, min(below, log.end))
}

func (n *naive) restartSkips(r *record, otherwise int64) bool {
	log := n.logs[r.Partition]
	for _, place := range n.h.Places {
		offset, stored := n.positions[placed{place.Name, r.Partition}]
		if !stored || place.Unread {
			continue
		}
		if offset < log.start || offset > log.end {
			return r.offset < log.landed
		}
		return r.offset < offset
	}
	return r.offset < otherwise
}

func (n *naive) consume(i int, e history.Event) {
	switch e.Kind {
	case history.Start:
		n.start(i, e)
	case history.Assign:
		n.owns[e.Actor] = e.Positions
	case history.Resume:
		for _, at := range e.Positions {
			log := n.logs[at.Partition]
			if !log.resumedSinceStart && at.Offset <= log.end {
				log.began, log.resumedSinceStart = at.Offset, true
			}
			if at.Offset <= log.end {
				log.landed = at.Offset
			}
			n.findIf(at.Offset > log.end, i, check.BeyondEnd, placed{e.Name, at.Partition})
		}
	case history.Fetch:
		for _, at := range e.Ranges {
			for _, r := range n.inLog(at.Partition) {
				if at.From <= r.offset && r.offset < at.Until {
					r.fetches++
				}
			}
		}
	case history.Output:
		n.each(e.IDs, func(id history.ID, r *record) {
			for later, other := range n.records {
				if r.outputs == 0 && r.produced && other.produced && other.Partition == r.Partition && later > id && other.outputs > 0 {
					r.reordered = true
				}
			}
			r.outputs++
		})
	case history.Skip:
		n.each(e.IDs, func(_ history.ID, r *record) { r.skipped = true })
	case history.Commit:
		for _, at := range e.Positions {
			key := placed{e.Name, at.Partition}
			owned, assigned := n.owns[e.Actor]
			owner := slices.ContainsFunc(owned, func(held history.Position) bool { return held.Partition == at.Partition })
			n.findIf(assigned && !owner, i, check.NonOwner, key)
			n.findIf(at.Offset > n.logs[at.Partition].end, i, check.BeyondEnd, key)
			n.findIf(at.Offset < n.positions[key], i, check.Rewind, key)
			n.positions[key] = at.Offset
		}
	case history.Observe:
		for p := range n.logs {
			delete(n.positions, placed{e.Name, p})
		}
		for _, at := range e.Positions {
			n.positions[placed{e.Name, at.Partition}] = at.Offset
		}
	case history.Retained:
		for _, r := range n.records {
			r.retained = false
		}
		fallthrough
	case history.Retain:
		n.each(e.IDs, func(_ history.ID, r *record) { r.retained = true })
	}
}

func (n *naive) start(i int, e history.Event) {
	if e.Name == history.Executor {
		return
	}
	for _, log := range n.logs {
		log.resumedSinceStart = false
	}
	n.starts++
	for one, mine := range n.positions {
		for other, theirs := range n.positions {
			n.findIf(n.starts > 1 && one.Partition == other.Partition && mine != theirs && n.audited(other.place), i, check.Diverged, one)
		}
	}
}

func (n *naive) audited(name string) bool {
	return slices.ContainsFunc(n.h.Places, func(p history.Place) bool { return p.Name == name && !p.Fixed })
}

func (n *naive) findIf(so bool, event int, kind check.FindingKind, key placed) {
	finding := found{kind, key.place, key.Partition}
	if _, known := n.findings[finding]; so && !known && n.audited(key.place) {
		n.findings[finding] = n.h.Events[event].At
	}
}

func (n *naive) auditAhead(event int, isOutput func(*record) bool) {
	for key, offset := range n.positions {
		for _, r := range n.inLog(key.Partition) {
			safe := r.aborted || r.excused || r.skipped || r.retained || isOutput(r) || r.removed && !r.passedWhenRemoved
			n.findIf(r.offset < offset && !safe, event, check.Ahead, key)
		}
	}
}

func (n *naive) auditEnd() {
	last := len(n.h.Events) - 1
	n.auditAhead(last, func(r *record) bool { return r.copies > 0 })
	if last < 0 || n.h.Events[last].Name != history.Drained {
		return
	}
	for _, place := range n.h.Places {
		for _, r := range n.records {
			if key := (placed{place.Name, r.Partition}); r.produced && r.copies > 0 && !r.ofOldTopic {
				offset, stored := n.positions[key]
				n.findIf(!stored, last, check.Missing, key)
				n.findIf(stored && offset <= r.offset, last, check.Behind, key)
			}
		}
	}
}

func (n *naive) fate(r *record) check.Fate {
	switch {
	case r.copies > 0 && (r.aborted || !r.produced):
		return check.FatePhantom
	case r.copies > 1 && !n.h.Upsert:
		return check.FateDuplicated
	case r.copies > 0:
		return check.FateDelivered
	case !r.produced || r.aborted || r.excused:
		return check.FateNotOwed
	case r.skipped:
		return check.FateSkipped
	case r.removed && !r.passedWhenRemoved:
		return check.FateExpired
	}
	log := n.logs[r.Partition]
	reset := map[string]int64{history.FromEarliest: log.start, history.FromLatest: log.end, "": log.began}[n.h.Reset]
	if !r.retained && (r.removed || n.restartSkips(r, reset)) {
		return check.FateLost
	}
	return check.FateStalled
}

func (n *naive) count() {
	c := &n.counts
	for id, r := range n.records {
		fate := n.fate(r)
		if r.produced {
			n.fates[id] = fate
		}
		n.reread += int64(max(0, r.fetches-1))
		for count, so := range map[*int64]bool{
			&c.Produced: r.produced, &c.Owed: r.produced && !r.aborted && !r.excused,
			&c.Skipped: fate == check.FateSkipped, &c.Reordered: r.reordered,
		} {
			if so {
				*count++
			}
		}
		harms := map[check.Fate]*int64{
			check.FateLost: &c.Lost, check.FateStalled: &c.Stalled, check.FateExpired: &c.Expired,
			check.FateDuplicated: &c.Duplicated, check.FatePhantom: &c.Phantom,
		}
		for harm, count := range harms {
			if fate == harm || harm == check.FateDuplicated && r.produced && r.copies > 1 && !n.h.Upsert {
				*count++
				n.harms[string(harm)] = append(n.harms[string(harm)], id)
			}
		}
	}
	for _, harmed := range n.harms {
		slices.Sort(harmed)
	}
}
