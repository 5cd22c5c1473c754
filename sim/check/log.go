package check

import (
	"sort"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A Log knows at which offset each record of a history was produced.
type Log struct {
	h *history.History
	// partitions begins with History.Streams, in their order. Partitions that
	// only the events name follow.
	partitions []*partitionLog
	byName     map[history.Partition]*partitionLog
	produced   growingSet
	aborted    growingSet
	// carried has the records of some events, by index, if a topic was recreated.
	carried map[int][]span
	// flaw is the first Produce event that contradicts the rest, or none.
	flaw int
}

// A partitionLog maps between one partition's ids and offsets, which rise together.
type partitionLog struct {
	history.Partition
	number int // in Log.partitions
	// segments are in order of id. An era is the time between two Recreate
	// events: each has offsets of its own.
	segments []segment
	eras     []era
}

// A segment is a run of records with no gap in their ids or offsets.
type segment struct {
	span
	offset int64
	era    int
}

// An era is one life of a partition, begun by an event.
type era struct {
	event        int
	firstSegment int
}

// NewLog indexes the records of a history.
func NewLog(h *history.History) *Log {
	l := &Log{h: h, flaw: none, partitions: make([]*partitionLog, 0, len(h.Streams))}
	for _, name := range h.Streams {
		l.addPartition(name)
	}
	recreated := false
	for i := range h.Events {
		switch e := &h.Events[i]; e.Kind {
		case history.Produce:
			if !l.produce(e) && l.flaw == none {
				l.flaw = i
			}
		case history.Recreate:
			recreated = true
			for _, p := range l.partitions {
				if p.Topic == e.Name {
					p.eras = append(p.eras, era{event: i, firstSegment: len(p.segments)})
				}
			}
		}
	}
	if recreated && l.flaw == none {
		l.findCarried()
	}
	return l
}

func (l *Log) addPartition(name history.Partition) *partitionLog {
	p := &partitionLog{Partition: name, number: len(l.partitions)}
	l.partitions = append(l.partitions, p)
	return p
}

// produce reports whether the event makes sense: as many ids as offsets, in
// the partition's own stream, and both above those that came before.
func (l *Log) produce(e *history.Event) bool {
	if len(e.IDs) != 1 || len(e.Ranges) != 1 || e.IDs[0].Len() != e.Ranges[0].Len() {
		return false
	}
	ids, at := e.IDs[0], e.Ranges[0]
	stream := ids.From.Stream()
	if ids.From >= ids.Until || stream >= len(l.h.Streams) || stream != ids.Until.Stream() || l.h.Streams[stream] != at.Partition {
		return ids.From == ids.Until
	}
	p := l.partitions[stream]
	next := segment{span: ids, offset: at.From, era: len(p.eras)}
	last := &segment{era: none}
	if n := len(p.segments); n > 0 {
		last = &p.segments[n-1]
	}
	switch end := last.offset + last.Len(); {
	case at.From < 0, ids.From < last.Until, last.era == next.era && at.From < end:
		return false
	case last.era == next.era && ids.From == last.Until && at.From == end:
		last.Until = ids.Until
	default:
		p.segments = append(p.segments, next)
	}
	l.produced.add(ids)
	if e.Name == history.Aborted {
		l.aborted.add(ids)
	}
	return true
}

// named finds a partition, adding it if no stream feeds it.
func (l *Log) named(name history.Partition) *partitionLog {
	if i := int(name.Index); i >= 0 && i < len(l.partitions) && l.partitions[i].Partition == name {
		return l.partitions[i]
	}
	if l.byName == nil {
		l.byName = make(map[history.Partition]*partitionLog, len(l.partitions))
		for _, p := range l.partitions {
			l.byName[p.Partition] = p
		}
	}
	p := l.byName[name]
	if p == nil {
		p = l.addPartition(name)
		l.byName[name] = p
	}
	return p
}

// Offsets returns where the records were produced, in the order given. It
// leaves out ids that were never produced.
func (l *Log) Offsets(ids []history.Span) []history.Range {
	var ranges []history.Range
	for _, s := range ids {
		l.eachSegment(s, func(p *partitionLog, piece segment) {
			next := p.rangeOf(piece)
			if n := len(ranges); n > 0 && ranges[n-1].Partition == next.Partition && ranges[n-1].Until == next.From {
				ranges[n-1].Until = next.Until
			} else {
				ranges = append(ranges, next)
			}
		})
	}
	return ranges
}

// eachSegment visits the produced parts of a span.
func (l *Log) eachSegment(s span, visit func(*partitionLog, segment)) {
	for stream := s.From.Stream(); stream < len(l.h.Streams) && stream <= s.Until.Stream(); stream++ {
		p := l.partitions[stream]
		for _, seg := range p.segments[p.segmentOf(s.From):] {
			piece := span{From: max(seg.From, s.From), Until: min(seg.Until, s.Until)}
			if piece.From >= piece.Until {
				break
			}
			visit(p, segment{span: piece, offset: seg.offset + int64(piece.From-seg.From), era: seg.era})
		}
	}
}

func (p *partitionLog) rangeOf(s segment) history.Range {
	return history.Range{Partition: p.Partition, From: s.offset, Until: s.offset + s.Len()}
}

// segmentOf finds the first segment that ends after a record.
func (p *partitionLog) segmentOf(record id) int {
	return sort.Search(len(p.segments), func(i int) bool { return p.segments[i].Until > record })
}

// offsetOf is for a record that was produced.
func (p *partitionLog) offsetOf(record id) int64 {
	seg := p.segments[p.segmentOf(record)]
	return seg.offset + int64(record-seg.From)
}

// eraAt counts the Recreate events up to and including an event.
func (p *partitionLog) eraAt(event int) int {
	return sort.Search(len(p.eras), func(i int) bool { return p.eras[i].event > event })
}

// bound turns an offset of an era into an id: the era's records below the
// offset are exactly those below the id.
func (p *partitionLog) bound(inEra int, offset int64) id {
	first, end := 0, len(p.segments)
	if inEra > 0 {
		first = p.eras[inEra-1].firstSegment
	}
	if inEra < len(p.eras) {
		end = p.eras[inEra].firstSegment
	}
	segments := p.segments[first:end]
	i := sort.Search(len(segments), func(i int) bool { return segments[i].offset+segments[i].Len() > offset })
	switch {
	case i < len(segments):
		return segments[i].From + id(max(0, offset-segments[i].offset))
	case end > 0:
		return p.segments[end-1].Until
	}
	return history.NewID(p.number, 0)
}

// between returns the records at the offsets [from, until) of an era.
func (p *partitionLog) between(inEra int, from, until int64) span {
	return span{From: p.bound(inEra, from), Until: p.bound(inEra, max(from, until))}
}
