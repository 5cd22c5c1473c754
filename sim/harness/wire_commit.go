package harness

import (
	"context"
	"errors"
	"net"
	"slices"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A transaction is one that the consumer has open.
type transaction struct {
	owner *member
	// These take effect if it commits.
	positions []history.Position
	written   map[history.Kind][]history.ID
}

func (tx *transaction) stage(kind history.Kind, ids []history.ID) {
	tx.written[kind] = append(tx.written[kind], ids...)
}

// offsets are those of one commit request, for the scenario's topics.
type offsets []history.Position

func (o *offsets) add(b *brokerView, topic string, id [16]byte, index int32, offset int64) {
	if p, ours := b.partition(topic, id, index); ours {
		*o = append(*o, history.Position{Partition: p, Offset: offset})
	}
}

func (o *offsets) drop(b *brokerView, topic string, id [16]byte, index int32) {
	p, _ := b.partition(topic, id, index)
	*o = slices.DeleteFunc(*o, func(at history.Position) bool { return at.Partition == p })
}

// moves reports whether committing positions is a step: timers also commit
// what is already stored, and where nothing has been read.
func (b *brokerView) moves(positions []history.Position) bool {
	return b.seen.records && slices.ContainsFunc(positions, func(p history.Position) bool { return p.Offset != b.committed[p.Partition] })
}

func (b *brokerView) committedToEnd() bool {
	for p, end := range b.ends {
		if b.committed[p] < end {
			return false
		}
	}
	return true
}

func (m *member) commit(c *tap.Conn, req *kmsg.OffsetCommitRequest) kmsg.Response {
	var positions offsets
	refusal := req.ResponseKind().(*kmsg.OffsetCommitResponse)
	for _, t := range req.Topics {
		refused := kmsg.OffsetCommitResponseTopic{Topic: t.Topic, TopicID: t.TopicID}
		for _, p := range t.Partitions {
			positions.add(&m.brokers, t.Topic, t.TopicID, p.Partition, p.Offset)
			// Clients do not retry this error, so the consumer's own code meets it.
			refused.Partitions = append(refused.Partitions, kmsg.OffsetCommitResponseTopicPartition{Partition: p.Partition, ErrorCode: kerr.UnknownServerError.Code})
		}
		refusal.Topics = append(refusal.Topics, refused)
	}
	return m.commitStep(m.brokers.moves(positions), refusal, func() (kmsg.Response, []history.Position) {
		resp, _ := c.Forward(req).(*kmsg.OffsetCommitResponse)
		if resp == nil {
			return nil, nil
		}
		for _, t := range resp.Topics {
			for _, p := range t.Partitions {
				if p.ErrorCode != 0 {
					positions.drop(&m.brokers, t.Topic, t.TopicID, p.Partition)
				}
			}
		}
		return resp, positions
	})
}

// commitStep sends a commit under the faults that hold, and records the positions that send applied.
func (m *member) commitStep(isStep bool, refusal kmsg.Response, send func() (kmsg.Response, []history.Position)) kmsg.Response {
	var resp kmsg.Response
	early := false
	apply := func() error {
		watched := slices.ContainsFunc(m.faults.all, func(f *fault) bool { return f.After == spec.StepEarlyCommit && !f.triggered })
		var lost int64
		if watched {
			lost = m.judge().Lost
		}
		var applied []history.Position
		resp, applied = send()
		if resp == nil {
			return net.ErrClosed
		}
		m.committed(applied)
		early = watched && m.sink.current() && m.judge().Lost > lost
		return nil
	}
	if !isStep {
		_ = apply() // resp says as much
		return resp
	}
	end := m.beginStep(spec.StepCommit, 0)
	err := m.attempt(context.Background(), spec.OnCommit, apply)
	if early {
		m.beginStep(spec.StepEarlyCommit, 0)()
	}
	end()
	switch {
	case errors.Is(err, ErrRefused):
		return refusal
	case err != nil:
		return nil
	}
	return resp
}

// committed records positions that the brokers have stored, unless they tell nothing new.
func (m *member) committed(positions []history.Position) {
	news := false
	for _, p := range positions {
		m.exempt(p) // it may store where it starts before it reads from there
		was, stored := m.brokers.committed[p.Partition]
		news = m.trespasses(p.Partition) || news || !stored || was != p.Offset
		if p.Offset > was && m.seen.records {
			m.seen.committed, m.seen.lastCommit = true, m.age()
			m.progress()
		}
		m.brokers.committed[p.Partition] = p.Offset
	}
	if news {
		history.SortPositions(positions)
		m.record(history.Event{Kind: history.Commit, Actor: m.name, Name: history.Kafka, Positions: positions})
	}
}

// trespasses reports whether a member commits to a partition that it does not
// hold, for the first time. That is a finding even if the offset stays the same.
func (m *member) trespasses(p history.Partition) bool {
	if len(m.wire.ids) == 0 || m.brokers.owners[p] == m || slices.Contains(m.wire.trespassed, p) {
		return false
	}
	m.wire.trespassed = append(m.wire.trespassed, p)
	return true
}

func (m *member) transaction(id string) *transaction {
	if m.brokers.transactions[id] == nil {
		m.brokers.transactions[id] = &transaction{owner: m, written: map[history.Kind][]history.ID{}}
	}
	return m.brokers.transactions[id]
}

// stageCommit is where a transaction meets a failing commit, as an error after which it must abort.
func (m *member) stageCommit(c *tap.Conn, req *kmsg.TxnOffsetCommitRequest) kmsg.Response {
	var positions offsets
	refusal := req.ResponseKind().(*kmsg.TxnOffsetCommitResponse)
	for _, t := range req.Topics {
		refused := kmsg.TxnOffsetCommitResponseTopic{Topic: t.Topic, TopicID: t.TopicID}
		for _, p := range t.Partitions {
			positions.add(&m.brokers, t.Topic, t.TopicID, p.Partition, p.Offset)
			refused.Partitions = append(refused.Partitions, kmsg.TxnOffsetCommitResponseTopicPartition{Partition: p.Partition, ErrorCode: kerr.IllegalGeneration.Code})
		}
		refusal.Topics = append(refusal.Topics, refused)
	}
	if m.brokers.moves(positions) && m.strike(spec.Fail, spec.OnCommit) != nil {
		return refusal
	}
	resp, _ := c.Forward(req).(*kmsg.TxnOffsetCommitResponse)
	if resp == nil {
		return nil
	}
	for _, t := range resp.Topics {
		for _, p := range t.Partitions {
			if p.ErrorCode != 0 {
				positions.drop(&m.brokers, t.Topic, t.TopicID, p.Partition)
			}
		}
	}
	if len(positions) > 0 {
		tx := m.transaction(req.TransactionalID)
		tx.positions = append(tx.positions, positions...)
	}
	return resp
}

func (m *member) endTransaction(c *tap.Conn, req *kmsg.EndTxnRequest) kmsg.Response {
	open := func() *transaction { return m.brokers.transactions[req.TransactionalID] }
	refusal := req.ResponseKind().(*kmsg.EndTxnResponse)
	refusal.ErrorCode = kerr.CoordinatorNotAvailable.Code
	isStep := req.Commit && open() != nil && m.brokers.moves(open().positions)
	return m.commitStep(isStep, refusal, func() (kmsg.Response, []history.Position) {
		resp, _ := c.Forward(req).(*kmsg.EndTxnResponse)
		if resp == nil {
			return nil, nil
		}
		tx := open()
		if resp.ErrorCode != 0 || tx == nil {
			return resp, nil
		}
		delete(m.brokers.transactions, req.TransactionalID)
		if !req.Commit {
			return resp, nil
		}
		m.took(history.Output, tx.written[history.Output])
		m.took(history.Skip, tx.written[history.Skip])
		return resp, tx.positions
	})
}
