// Package traffic sends a scenario's records to the brokers when they are due.
//
// Records go out in order of time, then of their entry in the scenario, so
// their offsets and ids do not depend on how often Advance is called.
package traffic

import (
	"bytes"
	"container/heap"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// Options connect a Producer to its brokers and its history.
type Options struct {
	Send   wire.Send
	Record func(history.Event)
	// Payload, if set, replaces each record's value, and its key unless nil.
	Payload func(id history.ID, plain []byte) (key, value []byte, headers []kmsg.Header)
	// Timestamp, if set, replaces the time at which a record is due.
	Timestamp func() time.Time
}

// A Producer sends a scenario's traffic. It is not safe for concurrent use.
type Producer struct {
	Topics Topics
	// Logs has every partition that can ever exist, by stream.
	Logs []Log

	opts  Options
	queue queue
	held  []*source
	zero  int64 // the timestamp of time 0
	now   time.Duration
	last  time.Duration
	// The brokers already have the records that are due before sentBefore.
	sentBefore time.Duration

	value, key  []byte // the record being built
	unsentBytes int
	events      []history.Event // wait for the brokers' answers
	request     kmsg.ProduceRequest
	response    kmsg.ProduceResponse
	entries     []kmsg.ProduceRequestTopicPartition
}

// New plans the traffic of s and sends nothing.
func New(s *spec.Scenario, opts Options) (*Producer, error) {
	topics, logs, err := newTopics(s)
	if err != nil {
		return nil, err
	}
	p := &Producer{Topics: topics, Logs: logs, opts: opts, zero: time.Now().UnixMilli(), now: BeforeStart, sentBefore: BeforeStart}
	size := 0
	for i, t := range s.Traffic {
		src, err := newSource(t, i, s.Seed, topics)
		if err != nil {
			return nil, fmt.Errorf("traffic entry %d: %w", i+1, err)
		}
		if t.Records > 0 {
			size, p.last = max(size, src.Size), max(p.last, src.end())
			p.held = append(p.held, src)
		}
	}
	p.value = bytes.Repeat([]byte{'.'}, size)
	p.release()
	return p, nil
}

// release queues the sources whose partition exists.
func (p *Producer) release() {
	p.held = slices.DeleteFunc(p.held, func(s *source) bool {
		if s.held() {
			return false
		}
		s.notBefore = p.now
		s.due = s.timeOf(0)
		heap.Push(&p.queue, s)
		return true
	})
}

// Grow notes that t now has more partitions, and sends what waited for them.
func (p *Producer) Grow(t *Topic, partitions int) error {
	t.Logs = t.Logs[:partitions]
	p.release()
	return p.Advance(p.now)
}

// Advance sends what is due by now. After an error the Producer is of no use.
func (p *Producer) Advance(now time.Duration) error {
	p.now = max(p.now, now)
	for len(p.queue) > 0 && p.queue[0].due <= now {
		s := p.queue[0]
		if err := p.add(s); err != nil {
			return err
		}
		s.sent++
		if s.sent < s.Records {
			s.due = s.timeOf(s.sent)
			heap.Fix(&p.queue, 0)
			continue
		}
		heap.Pop(&p.queue)
		if err := p.endTransaction(s); err != nil {
			return err
		}
	}
	if p.unsentBytes > 0 {
		if err := p.flush(); err != nil {
			return err
		}
	}
	for _, e := range p.events {
		p.Topics.Log(e.Ranges[0].Partition).run = 0
		p.opts.Record(e)
	}
	p.events = p.events[:0]
	return nil
}

// add puts the next record of s into its partition's batch.
func (p *Producer) add(s *source) error {
	partition, key := s.place(s.sent)
	l := &s.topic.Logs[partition]
	sequence, err := p.enlist(s, l)
	if err != nil {
		return err
	}
	if s.due >= p.sentBefore {
		r := wire.Record{Key: key, UnixMilli: p.zero + s.due.Milliseconds()}
		p.fill(&r, s, l.next)
		size := l.unsent.Add(&r, s.producer, sequence)
		l.Largest = max(l.Largest, size)
		p.unsentBytes += size
	}
	p.note(s, l)
	l.next++
	l.End++
	if p.unsentBytes >= requestBytes {
		return p.flush()
	}
	return nil
}

func (p *Producer) fill(r *wire.Record, s *source, id history.ID) {
	r.Value = id.AppendToken(p.value[:0])[:s.Size]
	r.Value[history.TokenSize] = history.SoundMark
	if s.Poison != nil && *s.Poison == s.sent {
		r.Value[history.TokenSize] = history.PoisonMark
	}
	if p.opts.Timestamp != nil {
		r.UnixMilli = p.opts.Timestamp().UnixMilli()
	}
	if p.opts.Payload != nil {
		var key []byte
		key, r.Value, r.Headers = p.opts.Payload(id, r.Value)
		if key != nil {
			r.Key = key
		}
	}
	if r.Key == nil && s.topic.Compacted {
		p.key = id.AppendToken(p.key[:0])[2:] // without the prefix, it is not taken for an id
		r.Key = p.key
	}
}

// note adds the next record of s to l's run, or starts a run with it.
func (p *Producer) note(s *source, l *Log) {
	name, at := "", max(s.due, 0)
	if s.Transaction == spec.Abort {
		name = history.Aborted
	}
	if l.run == 0 || p.events[l.run-1].Name != name {
		p.events = append(p.events, history.Event{
			Kind: history.Produce, Name: name, Since: at,
			IDs:    []history.Span{{From: l.next}},
			Ranges: []history.Range{{Partition: l.Partition, From: l.End}},
		})
		l.run = len(p.events)
	}
	e := &p.events[l.run-1]
	e.Until, e.IDs[0].Until, e.Ranges[0].Until = at, l.next+1, l.End+1
}

// NextArrival returns when the next unsent record or marker for any of the
// partitions is due. Nil means all.
func (p *Producer) NextArrival(partitions []history.Partition) (next time.Duration, ok bool) {
	if partitions == nil && len(p.queue) > 0 {
		return p.queue[0].due, true
	}
	for _, partition := range partitions {
		l := p.Topics.Log(partition)
		if l == nil {
			continue
		}
		for _, s := range p.queue {
			if ok && s.due >= next {
				continue
			}
			if at, found := s.nextFor(l); found && (!ok || at < next) {
				next, ok = at, true
			}
		}
	}
	return next, ok
}

// LastArrival is when the scenario's last record is due, and at least 0.
func (p *Producer) LastArrival() time.Duration { return p.last }

// Streams lists the partitions of Logs.
func (p *Producer) Streams() []history.Partition {
	streams := make([]history.Partition, len(p.Logs))
	for i := range streams {
		streams[i] = p.Logs[i].Partition
	}
	return streams
}
