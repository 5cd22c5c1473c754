package harness

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
)

// A brokerView is what the harness knows of the logs and of the consumer's groups.
type brokerView struct {
	*trial
	ends      map[history.Partition]int64 // past the last record that can be read
	nextIDs   map[int]history.ID          // by stream
	committed map[history.Partition]int64
	owners    map[history.Partition]*member
	read      map[history.Partition]bool // by any member so far
	topics    map[[16]byte]string
	groups    []string
	// transactions are those that are open, by transactional id.
	transactions map[string]*transaction

	// watching is set while the groups may be changing.
	watching, rebalancing bool
	// rebalanceFrom is the elapsed time at which the members last had to rejoin.
	rebalanceFrom time.Duration
	preparing     bool
}

func newBrokerView(t *trial) brokerView {
	return brokerView{
		trial: t, ends: map[history.Partition]int64{}, committed: map[history.Partition]int64{},
		owners: map[history.Partition]*member{}, read: map[history.Partition]bool{},
		topics: map[[16]byte]string{}, nextIDs: map[int]history.ID{}, transactions: map[string]*transaction{},
	}
}

// A memberView is what one process has asked and been told.
type memberView struct {
	reads map[history.Partition]*reading
	// stored and latest are the answers about where to start, by partition. A
	// client may ask for the end again before it fetches from the first answer.
	stored map[history.Partition]int64
	latest map[history.Partition][]int64
	ids    []groupMember
	// trespassed are the partitions that it has committed to without holding them.
	trespassed []history.Partition
	// told is set from when it hears of a rebalance until it has its share.
	told    bool
	joining int // requests that wait in the coordinator
	endJoin func()
	// requests counts those that it has made at one instant.
	instant  time.Duration
	requests int
}

func newMemberView() memberView {
	return memberView{reads: map[history.Partition]*reading{}, stored: map[history.Partition]int64{}, latest: map[history.Partition][]int64{}}
}

// follow keeps up with an event of the cluster.
func (b *brokerView) follow(e history.Event) {
	switch e.Kind {
	case history.Produce:
		b.nextIDs[e.IDs[0].From.Stream()] = e.IDs[0].Until
		if e.Name != history.Aborted {
			b.ends[e.Ranges[0].Partition] = e.Ranges[0].Until
		}
	case history.Observe:
		clear(b.committed)
		for _, p := range e.Positions {
			b.committed[p.Partition] = p.Offset
		}
	case history.Recreate:
		for p := range b.ends {
			if p.Topic == e.Name {
				delete(b.ends, p)
			}
		}
	}
}

// partition names a partition of a request, and reports whether it is the scenario's.
func (b *brokerView) partition(topic string, id [16]byte, index int32) (history.Partition, bool) {
	if topic == "" && b.topics[id] == "" {
		if info := b.cluster.Fake().TopicIDInfo(id); info != nil {
			b.topics[id] = info.Topic
		}
	}
	p := history.Partition{Topic: cmp.Or(topic, b.topics[id]), Index: index}
	return p, b.scenario.Topics[p.Topic] > 0
}

// ask sends a request of the harness's own to a broker. The answer is nil if
// that broker is out of reach.
func (b *brokerView) ask(node int32, req kmsg.Request) kmsg.Response {
	conn, err := b.cluster.Dial(context.Background(), "tcp", b.cluster.Addrs()[node])
	if err != nil {
		return nil
	}
	defer conn.Close()
	resp := req.ResponseKind()
	if (&wire.Conn{ReadWriteCloser: conn}).Do(req, resp) != nil {
		return nil
	}
	return resp
}

// handle answers one request of the process. It takes the lock.
func (m *member) handle(c *tap.Conn, req kmsg.Request) kmsg.Response {
	switch req.(type) {
	case *kmsg.OffsetCommitRequest, *kmsg.EndTxnRequest:
		defer m.lookBeforeCommit()()
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.pace()
	if m.awake() != nil {
		return nil
	}
	if !m.over {
		m.history.Usage.Requests++
	}
	resp := m.dispatch(c, req)
	if m.awake() != nil {
		return nil
	}
	return resp
}

// pace makes a long run of requests take time. Brokers answer in an instant of
// a virtual clock, which a loop that retries with no backoff would otherwise stop.
func (m *member) pace() {
	const perInstant = 100
	if now := m.age(); now != m.wire.instant {
		m.wire.instant, m.wire.requests = now, 0
	}
	m.wire.requests++
	if m.wire.requests > perInstant {
		m.unlocked(func() { time.Sleep(slowTick / 2) })
	}
}

func (m *member) dispatch(c *tap.Conn, req kmsg.Request) kmsg.Response {
	switch req := req.(type) {
	case *kmsg.FetchRequest:
		return m.fetch(c, req)
	case *kmsg.OffsetCommitRequest:
		return m.commit(c, req)
	case *kmsg.TxnOffsetCommitRequest:
		return m.stageCommit(c, req)
	case *kmsg.EndTxnRequest:
		return m.endTransaction(c, req)
	case *kmsg.ProduceRequest:
		return m.produce(c, req)
	case *kmsg.JoinGroupRequest:
		return m.join(c, req)
	case *kmsg.SyncGroupRequest:
		return m.sync(c, req)
	case *kmsg.ConsumerGroupHeartbeatRequest:
		return m.reconcile(c, req)
	case *kmsg.MetadataRequest:
		for _, t := range req.Topics {
			if t.Topic != nil {
				m.brokers.provide(*t.Topic)
			}
		}
	case *kmsg.InitProducerIDRequest:
		if req.TransactionalID != nil {
			delete(m.brokers.transactions, *req.TransactionalID)
		}
	case *kmsg.LeaveGroupRequest:
		m.brokers.watching = true
	case *kmsg.SASLHandshakeRequest:
		m.seen.sasl = true
	}
	resp := c.Forward(req)
	switch resp := resp.(type) {
	case *kmsg.HeartbeatResponse:
		if resp.ErrorCode != 0 && !m.wire.told {
			m.awaitRecords()
			m.wire.told = true
		}
	case *kmsg.OffsetFetchResponse:
		m.heardStored(req.(*kmsg.OffsetFetchRequest), resp)
	case *kmsg.ListOffsetsResponse:
		m.heardLatest(req.(*kmsg.ListOffsetsRequest), resp)
	}
	return resp
}

// provide creates a topic that the consumer asks for, if it is not there.
func (b *brokerView) provide(topic string) {
	if b.scenario.Topics[topic] > 0 || slices.Contains(b.seen.otherTopics, topic) {
		return
	}
	b.seen.otherTopics = append(b.seen.otherTopics, topic)
	// The consumer may have made it, and hears of a bad name from the brokers.
	_ = b.cluster.Fake().CreateTopic(topic, int32(b.opts.Partitions), nil)
}
