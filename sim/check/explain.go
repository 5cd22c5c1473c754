package check

import (
	"slices"

	"github.com/offsetlab/offsetlab/sim/history"
)

// A story is what the history shows of some harmed records. The stories of a
// partition that share a mechanism and an incident make one cause, which the
// story of the highest records tells; so what it says must hold for them all.
type story struct {
	mechanism string
	incident  int   // an event, or none to merge every occurrence
	events    []int // the first is the moment that voice.when spans
	tell      func(v voice) string
}

// A voice fits a sentence to the records of its cause.
type voice struct {
	them, theyWere string
	when           string // "at 5s" or "between 5s and 20s"
	often          bool   // when spans several events
}

// An inquiry finds the story of each record of one harm. It goes through them
// in runs: every look at a layer cuts the run to where the answer is the same,
// so a story that is true of the run's first record is true of all.
type inquiry struct {
	*replay
	*landmarks
	harmed set
	layers [layerCount]*layer

	p   *partition
	run segment
}

// explain covers every harmed record with one cause for each harm that it came to.
func explain(r *replay, f *fates) (causes []Cause) {
	marks := findLandmarks(r.h)
	for _, harm := range []struct {
		fate  Fate
		ids   set
		story func(*inquiry) story
	}{
		{FateLost, f.lost, (*inquiry).lost},
		{FatePhantom, f.aborted, (*inquiry).abortedOutput},
		{FateStalled, f.stalled, (*inquiry).stalled},
		{FateExpired, f.expired, (*inquiry).expired},
		{FateDuplicated, f.duplicated, (*inquiry).duplicated},
	} {
		if len(harm.ids) > 0 {
			q := &inquiry{replay: r, landmarks: marks, harmed: harm.ids}
			for _, g := range q.groups(harm.story) {
				causes = append(causes, q.cause(harm.fate, g))
			}
		}
	}
	if len(f.invented) > 0 {
		q := &inquiry{replay: r, landmarks: marks, harmed: f.invented}
		causes = append(causes, q.neverProduced())
	}
	return causes
}

// A group is a cause in the making.
type group struct {
	story
	p           *partition
	era         int
	ids         set
	first, last int // of its stories' first events
}

func (q *inquiry) groups(storyOf func(*inquiry) story) (groups []*group) {
	type key struct {
		mechanism                string
		partition, era, incident int
	}
	byKey := map[key]*group{}
	for _, s := range q.harmed {
		q.eachSegment(s, func(log *partitionLog, rest segment) {
			q.p = q.states[log.number]
			for rest.From < rest.Until {
				q.run = rest
				told := storyOf(q)
				k := key{told.mechanism, log.number, rest.era, told.incident}
				if byKey[k] == nil {
					byKey[k] = &group{p: q.p, era: rest.era, first: len(q.h.Events), last: none}
					groups = append(groups, byKey[k])
				}
				byKey[k].add(told, q.run.span)
				rest.From, rest.offset = q.run.Until, rest.offset+q.run.Len()
			}
		})
	}
	return groups
}

func (g *group) add(told story, ids span) {
	g.story = told
	g.ids.Add(ids)
	if len(told.events) > 0 && told.events[0] != none {
		g.first, g.last = min(g.first, told.events[0]), max(g.last, told.events[0])
	}
}

func (q *inquiry) cause(harm Fate, g *group) Cause {
	c := Cause{Harm: string(harm), Mechanism: g.mechanism, Records: g.ids.Len(), IDs: g.ids, Offsets: q.Offsets(g.ids), Events: g.events}
	v := voice{them: "them", theyWere: "they were"}
	if c.Records == 1 {
		v = voice{them: "it", theyWere: "it was"}
	}
	if g.last != none {
		v.when, v.often = during(q.event(g.first).At, q.event(g.last).At), g.first != g.last
		c.Events = append(c.Events, g.first, g.last)
	}
	c.Events = slices.DeleteFunc(c.Events, func(event int) bool { return event == none })
	slices.Sort(c.Events)
	c.Events = slices.Compact(c.Events)
	c.Text = rangesText(c.Offsets)
	if g.era < len(g.p.eras) {
		c.Text += " of the old topic"
	}
	c.Text += " " + c.Harm + ": " + g.tell(v)
	return c
}

func (q *inquiry) event(index int) *history.Event { return &q.h.Events[index] }

func (q *inquiry) at(event int) string { return clock(q.event(event).At) }

func (q *inquiry) actor(event int) string { return actorName(q.event(event).Actor) }

// The clauses that stories share follow.

// held is "Kafka held offset 700 from 4s".
func (q *inquiry) held(m move) string {
	return q.placeName(m.place) + " held offset " + number(m.offset) + " from " + q.at(m.event)
}

// outputAt is ", when output had reached 30", if that is known.
func (q *inquiry) outputAt(reached int64) string {
	switch {
	case q.untimed:
		return ""
	case reached == none:
		return ", before any output"
	}
	return ", when output had reached " + number(reached)
}

// exited is "the driver was killed at 9.3s".
func (q *inquiry) exited(exit int) string {
	e := q.event(exit)
	text := actorName(e.Actor) + " " + exitVerb(e) + " at " + clock(e.At)
	if e.Name == history.Failed || e.Name == noteReceiverStopped {
		text += aside(e.Detail)
	}
	return text
}

// resumed is "the driver was killed at 9.3s and resumed at 700". The exit may
// be none, and where goes before the offset.
func (q *inquiry) resumed(exit int, to *resume, where string) string {
	where += number(to.offset)
	if exit == none {
		when := "at " + q.at(to.event)
		if q.rebalanced(to) {
			when += ", after a rebalance,"
		}
		return when + " " + q.actor(to.event) + " began to read from " + where
	}
	who := ""
	if ended, reader := q.event(exit).Actor, q.event(to.event).Actor; ended != reader && ended != processOf(reader) {
		who = q.actor(to.event) + " "
	}
	return q.exited(exit) + " and " + who + "resumed at " + where
}

// whyReset says why a Resume did not follow a stored position, and whether
// that is because the position was outside the log.
func (q *inquiry) whyReset(p *partition, to *resume) (why string, outOfRange bool) {
	if to.outside(to.reading) && (to.move == none || !to.outside(p.moves[to.move].offset)) {
		return "reading had reached offset " + number(to.reading) + to.butTheLog(to.reading), true
	}
	if to.move == none {
		if to.unread != none {
			return q.placeName(to.unread) + " held offset " + number(to.unreadOffset) + ", but no restart reads it", false
		}
		return "no offset was stored", false
	}
	m := p.moves[to.move]
	switch {
	case m.place == none:
		if damage := q.damageBefore(m.event); damage != none {
			return "no offset was stored after " + q.damaged(damage), false
		}
		if era := p.eraAt(m.event); era > 0 && q.event(p.eras[era-1].event).At == q.event(m.event).At {
			return "no offset was stored after the topic was recreated at " + q.at(m.event), false
		}
		return "the stored offset was gone by " + q.at(m.event), false
	case to.outside(m.offset):
		return q.placeName(m.place) + " held offset " + number(m.offset) + to.butTheLog(m.offset), true
	}
	return q.placeName(m.place) + " held offset " + number(m.offset) + ", which was not used", false
}

// damaged is "the power failed at 9s".
func (q *inquiry) damaged(event int) string {
	return damageClause(q.event(event)) + " at " + q.at(q.struck(event))
}
