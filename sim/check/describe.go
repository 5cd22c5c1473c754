package check

import (
	"slices"
	"strings"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/history"
)

// Describe puts the event at an index in one line, without its time, naming
// records by offset.
func (l *Log) Describe(index int) string { return l.DescribeEvent(&l.h.Events[index]) }

// DescribeEvent is Describe for an event that sums up several of the history's.
func (l *Log) DescribeEvent(e *history.Event) string {
	if text := l.describeConsumer(e); text != "" {
		return text
	}
	switch e.Kind {
	case history.Produce:
		if e.Name == history.Aborted {
			return "produced " + l.records(e) + " in a transaction that aborts"
		}
		return "produced " + l.records(e)
	case history.Marker:
		return "a transaction marker took " + rangesText(e.Ranges)
	case history.Delete:
		return "retention deleted the records below " + positionsText(e.Positions)
	case history.Recreate:
		return "the topic " + e.Name + " was deleted and created again"
	case history.Compact:
		return "compaction removed " + l.records(e)
	case history.Exempt:
		return "records below " + positionsText(e.Positions) + " are not owed"
	case history.Observe:
		return placeName(e.Name) + " holds " + positionsText(e.Positions)
	case history.Retain:
		return "a restart would now recover " + l.records(e) + " from the WAL"
	case history.Retained:
		return "a restart would recover " + l.records(e) + " from the WAL"
	case history.Fault:
		return "fault: " + headline(e)
	case history.Heal:
		return "healed: " + headline(e)
	case history.Readback:
		return "the sink holds " + l.records(e)
	case history.End:
		return "the run ended: " + e.Name + aside(e.Detail)
	}
	return headline(e)
}

func (l *Log) describeConsumer(e *history.Event) string {
	actor := actorName(e.Actor)
	switch e.Kind {
	case history.Start:
		return actor + " started"
	case history.Exit:
		return actor + " " + exitVerb(e) + aside(e.Detail)
	case history.Assign:
		if len(e.Positions) == 0 {
			return actor + " holds no partition"
		}
		return actor + " holds " + list(len(e.Positions), "partition", func(i int) string { return e.Positions[i].String() })
	case history.Resume:
		return actor + " reads from " + positionsText(e.Positions) + aside(placeName(e.Name))
	case history.Fetch:
		return actor + " fetched " + l.records(e)
	case history.Block:
		if e.Name == history.InWAL {
			return actor + " stored " + l.records(e) + " in the WAL"
		}
		return actor + " stored " + l.records(e) + " in memory"
	case history.Plan:
		return actor + " planned the batch of " + clock(e.Since) + " with " + l.records(e)
	case history.Output:
		return actor + " output " + l.records(e)
	case history.Rollback:
		return actor + " rolled back " + l.records(e)
	case history.Skip:
		return actor + " skipped " + l.records(e)
	case history.Abandon:
		return actor + " gave up on " + l.records(e) + ": " + strings.ReplaceAll(e.Name, "-", " ") + aside(e.Detail)
	case history.Commit:
		return actor + " committed " + positionsText(e.Positions) + " to " + placeName(e.Name)
	}
	return ""
}

// headline is the fullest of an event's own words.
func headline(e *history.Event) string {
	for _, text := range []string{e.Detail, e.Name} {
		if text != "" {
			return strings.Join(strings.Fields(text), " ")
		}
	}
	return string(e.Kind)
}

// records names an event's Ranges, or else its IDs.
func (l *Log) records(e *history.Event) string {
	ranges, unknown := e.Ranges, int64(0)
	if len(ranges) == 0 {
		ranges = l.Offsets(e.IDs)
		for _, s := range e.IDs {
			unknown += s.Len()
		}
		for _, r := range ranges {
			unknown -= r.Len()
		}
	}
	ranges = slices.DeleteFunc(slices.Clone(ranges), func(r history.Range) bool { return r.Len() <= 0 })
	switch {
	case unknown > 0 && len(ranges) > 0:
		return rangesText(ranges) + " and " + words.Count(unknown, "unknown record")
	case unknown > 0:
		return words.Count(unknown, "unknown record")
	case len(ranges) == 0:
		return "no records"
	}
	return rangesText(ranges)
}

func positionsText(positions []history.Position) string {
	if len(positions) == 0 {
		return "no offsets"
	}
	return list(len(positions), "partition", func(i int) string {
		return positions[i].String() + " at " + number(positions[i].Offset)
	})
}
