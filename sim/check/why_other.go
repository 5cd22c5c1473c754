package check

import (
	"slices"
	"sort"

	"github.com/offsetlab/offsetlab/internal/words"
	"github.com/offsetlab/offsetlab/sim/history"
)

func (q *inquiry) stalled() story {
	if told, ok := q.notKept(); ok {
		return told
	}
	p, fetch, abandon := q.p, q.ask(lastFetch), q.finalAbandon()
	ending := q.ending()
	if abandon != none && (ending == history.Drained || q.event(abandon).Name == history.NotPrinted) {
		return q.abandoned(abandon)
	}
	position := func() string {
		place, offset := q.stored(p)
		switch {
		case place == none:
			return "no offset is stored"
		case offset > p.end:
			return q.placeName(place) + " holds offset " + number(offset) + ", but the log ends at " + number(p.end)
		case offset < p.start:
			return q.placeName(place) + " holds offset " + number(offset) + ", but the log begins at " + number(p.start)
		}
		return q.placeName(place) + " holds offset " + number(offset)
	}
	switch ending {
	case history.CrashLoop:
		failure := q.failures.last(none, q.never)
		return story{CrashLoop, none, []int{failure, q.end}, func(voice) string {
			if failure == none {
				return "the consumer kept failing; " + position()
			}
			return q.actor(failure) + " failed " + words.Count(len(q.failures), "time") + ", last at " + q.at(failure) +
				aside(q.event(failure).Detail) + "; " + position()
		}}
	case history.Stuck:
		if len(q.lastFailures) > 1 {
			return q.keptFailing(position)
		}
		return story{Stuck, none, []int{q.end}, func(v voice) string {
			return "the consumer was still waiting, without progress, " + v.when + aside(q.event(q.end).Detail) + "; " + position()
		}}
	case history.Drained:
		return q.wentQuiet(fetch, position)
	}
	return story{CutShort, none, []int{q.end}, func(v voice) string { return "the run ended before " + v.theyWere + " output" }}
}

// keptFailing is for a consumer that ignores failures, and so never exits.
func (q *inquiry) keptFailing(position func() string) story {
	failure := q.lastFailures[len(q.lastFailures)-1]
	return story{CrashLoop, none, []int{failure, q.end}, func(voice) string {
		return "its batches kept failing, last at " + q.at(failure) + aside(q.event(failure).Detail) + "; " + position()
	}}
}

// wentQuiet is for records that a drained consumer left behind.
func (q *inquiry) wentQuiet(fetch int, position func() string) story {
	until, retained := q.retained.run(q.run.From)
	q.cut(until)
	_, offset := q.stored(q.p)
	switch {
	case retained:
		return story{LeftInWAL, none, []int{q.ask(lastRetain), q.end}, func(v voice) string {
			return v.theyWere + " left in the WAL, where only a restart would find " + v.them
		}}
	case offset > q.p.end:
		return story{PositionBeyondEnd, none, []int{q.end}, func(voice) string { return position() }}
	case len(q.lastFailures) > 1:
		return q.keptFailing(position)
	case len(q.p.resumes) == 0 && len(q.driverStarts) > 0 && len(q.addedPartitions) > 0: // a driver resumes all that it knows of
		return story{NeverRead, q.never, []int{q.addedPartitions[0], q.end}, func(voice) string {
			return "the partition was added after the consumer's first start, and the consumer never began to read it"
		}}
	case fetch != none:
		return story{ReadNotOutput, none, []int{fetch, q.end}, func(v voice) string {
			return v.theyWere + " fetched " + v.when + ", but the consumer went quiet without writing " + v.them + "; " + position()
		}}
	case q.run.era > 0 && q.carriedOn(q.p.eras[q.run.era-1].event, q.never) && q.below(q.p.bound(q.run.era, q.p.reading)):
		return story{StalePosition, none, []int{q.p.eras[q.run.era-1].event, q.end}, func(v voice) string {
			return recreatedBut(v, "the consumer went on waiting at its old offset; "+position())
		}}
	case q.fetchesListed:
		return story{NeverRead, none, []int{q.end}, func(v voice) string {
			return "the consumer went quiet without fetching " + v.them + "; " + position()
		}}
	}
	return story{NeverRead, none, []int{q.end}, func(v voice) string {
		return "the consumer went quiet without writing " + v.them + "; " + position()
	}}
}

func (q *inquiry) expired() story {
	removals := q.p.removals
	gone := removals[sort.Search(len(removals), func(i int) bool { return removals[i].ids.Until > q.run.From })]
	q.cut(gone.ids.Until)
	if q.event(gone.event).Kind == history.Recreate {
		return story{TopicRecreated, gone.event, []int{gone.event}, func(v voice) string {
			return "the topic was deleted and created again " + v.when + q.outputAt(gone.reached)
		}}
	}
	return story{Retention, gone.event, []int{gone.event}, func(v voice) string {
		return "retention deleted the records below " + number(gone.below) + " " + v.when + q.outputAt(gone.reached)
	}}
}

func (q *inquiry) abortedOutput() story {
	output := q.ask(firstOutput)
	return story{AbortedOutput, none, []int{output}, func(v voice) string {
		text := v.theyWere + " produced in a transaction that aborted, yet reached the sink"
		if v.when != "" {
			text += " " + v.when
		}
		if q.h.ReadUncommitted {
			text += ", as read_uncommitted allows"
		}
		return text
	}}
}

// neverProduced covers the ids that no Produce event has, which have no
// partition and no offsets.
func (q *inquiry) neverProduced() Cause {
	c := Cause{Harm: string(FatePhantom), Mechanism: NeverProduced, Records: q.harmed.Len(), IDs: slices.Clone(q.harmed)}
	c.Text = words.Count(c.Records, "phantom record") + ": the sink took ids that were never produced"
	if _, unreadable := runOf(q.harmed, history.Unreadable); unreadable && c.Records == 1 {
		c.Text = "1 phantom record: the sink took output in which no id could be read"
	}
	if outputs := q.mentions(history.Output); len(outputs) > 0 {
		c.Events = []int{outputs[0].answer}
		c.Text += ", first from " + q.actor(c.Events[0]) + " at " + q.at(c.Events[0])
	}
	return c
}
