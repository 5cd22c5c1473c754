package harness

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// maxFetchWait caps a fetch's wait for records.
const maxFetchWait = 500 * time.Millisecond

// A reading is one process's way through one partition.
type reading struct {
	// asked is the offset of its last fetch, and next follows what it was given.
	asked, next int64
	// lowest and highest bound all that it was ever given.
	lowest, highest int64
	// kept is set from a rebalance that left the partition with it until it
	// fetches again, having asked where the log ends.
	kept bool
}

func (m *member) hasRead(r history.Range) bool {
	at := m.wire.reads[r.Partition]
	return at != nil && at.lowest < r.Until && r.From < at.highest
}

// reading reports whether any of the partitions is being fetched, and whether all are.
func (b *brokerView) reading() (some, all bool) {
	partitions, read := 0, 0
	for _, n := range b.scenario.Topics {
		partitions += n
	}
	for _, p := range b.history.Streams {
		if slices.ContainsFunc(b.active(), func(m *member) bool { return m.wire.reads[p] != nil }) {
			read++
		}
	}
	return read > 0, read >= partitions
}

// readToEnd reports whether a running instance has been given the last record of each partition.
func (b *brokerView) readToEnd() bool {
	for p, end := range b.ends {
		if !slices.ContainsFunc(b.active(), func(m *member) bool {
			at, owner := m.wire.reads[p], b.owners[p]
			return at != nil && at.next >= end && (owner == nil || owner == m)
		}) {
			return false
		}
	}
	return true
}

// fetch does the waiting that a broker would do, but gives way to a request
// that is queued behind it. It declines fetch sessions, as a broker may, so
// that every request states its offsets.
func (m *member) fetch(c *tap.Conn, req *kmsg.FetchRequest) kmsg.Response {
	wait := min(time.Duration(req.MaxWaitMillis)*time.Millisecond, maxFetchWait)
	req.MaxWaitMillis, req.SessionID, req.SessionEpoch = 0, 0, -1
	m.noteOffsets(req)
	resp, ranges, urgent := m.poll(c, req)
	if resp != nil && !urgent {
		alarm := time.NewTimer(wait)
		m.wait(c.Waiting(), alarm.C)
		alarm.Stop()
		if m.awake() != nil {
			return nil
		}
		resp, ranges, _ = m.poll(c, req)
	}
	if resp == nil {
		return nil
	}
	if len(ranges) == 0 || m.over {
		return resp
	}
	end := m.beginStep(spec.StepFetch, 0)
	switch err := m.attempt(context.Background(), spec.OnFetch, func() error { return nil }); {
	case errors.Is(err, ErrRefused):
		ranges = m.refuse(resp, ranges)
		if len(ranges) == 0 {
			return resp
		}
	case err != nil:
		return nil
	}
	m.deliver(ranges)
	c.AfterReply(func() { m.locked(end) })
	return resp
}

// refuse fails the first partition that has records in an answer, or under a
// lasting fault all of them, with an error that clients pass on to the application.
func (m *member) refuse(resp *kmsg.FetchResponse, ranges []history.Range) (left []history.Range) {
	all := m.faults.inForce()
	for _, t := range resp.Topics {
		for i := range t.Partitions {
			answer := &t.Partitions[i]
			if p, _ := m.brokers.partition(t.Topic, t.TopicID, answer.Partition); all || p == ranges[0].Partition {
				answer.ErrorCode, answer.RecordBatches = kerr.UnknownServerError.Code, []byte{}
			}
		}
	}
	if all {
		return nil
	}
	return ranges[1:]
}

func (m *member) deliver(ranges []history.Range) {
	for _, r := range ranges {
		at := m.wire.reads[r.Partition]
		if at.lowest <= r.From && r.Until <= at.highest {
			m.clock.rereads++
		}
		at.next, at.lowest, at.highest = r.Until, min(at.lowest, r.From), max(at.highest, r.Until)
		m.fetched += r.Len()
		m.sink.readers[r.Partition] = m
	}
	if !m.seen.records {
		m.seen.records, m.seen.firstRecords = true, m.age()
	}
	m.record(history.Event{Kind: history.Fetch, Actor: m.name, Ranges: ranges})
}

// poll asks the broker. urgent means that the answer holds records or an error.
func (m *member) poll(c *tap.Conn, req *kmsg.FetchRequest) (resp *kmsg.FetchResponse, ranges []history.Range, urgent bool) {
	resp, _ = c.Forward(req).(*kmsg.FetchResponse)
	if resp == nil {
		return nil, nil, false
	}
	for _, t := range resp.Topics {
		for _, answer := range t.Partitions {
			urgent = urgent || answer.ErrorCode != 0 || len(answer.RecordBatches) > 0
			p, _ := m.brokers.partition(t.Topic, t.TopicID, answer.Partition)
			if at := m.wire.reads[p]; at != nil {
				if end, _ := scanBatches(answer.RecordBatches); end > at.asked {
					ranges = append(ranges, history.Range{Partition: p, From: at.asked, Until: end})
				}
			}
		}
	}
	return resp, ranges, urgent || resp.ErrorCode != 0
}

// scanBatches returns the offset that follows some record batches, and how many records they hold.
func scanBatches(batches []byte) (end int64, records int) {
	const lengthAt, lengthFrom, lastDeltaAt, countAt, headerSize = 8, 12, 23, 57, 61
	for len(batches) >= headerSize {
		size := lengthFrom + int64(binary.BigEndian.Uint32(batches[lengthAt:]))
		if size > int64(len(batches)) {
			break
		}
		end = int64(binary.BigEndian.Uint64(batches)) + int64(binary.BigEndian.Uint32(batches[lastDeltaAt:])) + 1
		records += int(binary.BigEndian.Uint32(batches[countAt:]))
		batches = batches[size:]
	}
	return end, records
}

// noteOffsets records where the process begins or jumps to.
func (m *member) noteOffsets(req *kmsg.FetchRequest) {
	bySource := map[string][]history.Position{}
	for _, t := range req.Topics {
		for _, asked := range t.Partitions {
			p, ours := m.brokers.partition(t.Topic, t.TopicID, asked.Partition)
			if !ours {
				m.seen.strayFetch = p.Topic
				continue
			}
			m.seen.fetching, m.seen.uncommitted = true, req.IsolationLevel == 0
			m.arrive()
			at, offset := m.wire.reads[p], asked.FetchOffset
			if at == nil {
				at = &reading{next: -1, lowest: offset}
				m.wire.reads[p] = at
			}
			if offset != at.next || at.kept && m.wire.wasReset(p, offset) {
				source := m.source(history.Position{Partition: p, Offset: offset})
				bySource[source] = append(bySource[source], history.Position{Partition: p, Offset: offset})
			}
			at.asked, at.next, at.kept = offset, offset, at.kept && m.wire.latest[p] == nil
		}
	}
	for _, source := range []string{history.Kafka, history.FromEarliest, history.FromLatest, ""} {
		if positions := bySource[source]; len(positions) > 0 {
			history.SortPositions(positions)
			m.record(history.Event{Kind: history.Resume, Actor: m.name, Name: source, Positions: positions})
		}
	}
}

// exempt excuses the records from before the first start of a consumer that starts at the end.
func (m *member) exempt(at history.Position) {
	unread := !m.brokers.read[at.Partition] && m.brokers.committed[at.Partition] == 0
	if unread && at.Offset > 0 && slices.Contains(m.wire.latest[at.Partition], at.Offset) && (!m.clock.started || !m.seen.fault) {
		m.record(history.Event{Kind: history.Exempt, Positions: []history.Position{at}})
	}
}

// wasReset reports whether the process found no stored offset and was told that
// the log ends at this one. If it had fetched that far, it only seems to read on.
func (v *memberView) wasReset(p history.Partition, offset int64) bool {
	return v.stored[p] < 0 && slices.Contains(v.latest[p], offset)
}

// source says where a position came from, or "" for the consumer's own choice.
func (m *member) source(at history.Position) string {
	m.exempt(at)
	first := !m.brokers.read[at.Partition]
	m.brokers.read[at.Partition] = true
	stored, isStored := m.wire.stored[at.Partition]
	info := m.cluster.Fake().PartitionInfo(at.Topic, at.Index)
	switch {
	case isStored && at.Offset == stored:
		return history.Kafka
	case info == nil:
	case at.Offset == info.LogStartOffset:
		return history.FromEarliest
	case slices.Contains(m.wire.latest[at.Partition], at.Offset):
		return history.FromLatest
	case first && !m.seen.records && at.Offset > info.HighWatermark:
		m.fail(&SetupError{Problem: fmt.Sprintf("the consumer began %v at offset %d on a new cluster, so it kept a position from an "+
			"earlier trial; clear its state with %s, or keep it in the trial's directory", at.Partition, at.Offset, m.opts.Setting("setup"))})
	}
	return ""
}

func (m *member) heardStored(req *kmsg.OffsetFetchRequest, resp *kmsg.OffsetFetchResponse) {
	note := func(topic string, id [16]byte, index int32, offset int64) {
		p, _ := m.brokers.partition(topic, id, index)
		m.wire.stored[p] = offset
	}
	if req.Group != "" {
		m.seen.group = req.Group
	}
	for _, t := range resp.Topics {
		for _, answer := range t.Partitions {
			note(t.Topic, [16]byte{}, answer.Partition, answer.Offset)
		}
	}
	for _, g := range resp.Groups {
		m.seen.group = g.Group
		for _, t := range g.Topics {
			for _, answer := range t.Partitions {
				note(t.Topic, t.TopicID, answer.Partition, answer.Offset)
			}
		}
	}
}

func (m *member) heardLatest(req *kmsg.ListOffsetsRequest, resp *kmsg.ListOffsetsResponse) {
	const earliest = -2
	atStart := map[history.Partition]bool{}
	for _, t := range req.Topics {
		for _, asked := range t.Partitions {
			atStart[history.Partition{Topic: t.Topic, Index: asked.Partition}] = asked.Timestamp == earliest
		}
	}
	for _, t := range resp.Topics {
		for _, answer := range t.Partitions {
			if p := (history.Partition{Topic: t.Topic, Index: answer.Partition}); !atStart[p] {
				m.wire.latest[p] = slices.Compact(append(m.wire.latest[p], append(answer.OldStyleOffsets, answer.Offset)[0]))
			}
		}
	}
}
