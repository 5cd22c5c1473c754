package harness

import (
	"slices"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	// newsLimit is the longest that a member is given to hear of a rebalance: a
	// third of the default session timeout.
	newsLimit = 15 * time.Second
	// heartbeatMillis is the pace that members of a KIP-848 group are told to keep.
	heartbeatMillis = 200
)

// A groupMember is one identity of a process in a group.
type groupMember struct {
	group, id string
	modern    bool // KIP-848
}

func (m *member) beginJoin(group string) {
	m.arrive()
	m.seen.group, m.seen.joined, m.brokers.watching, m.brokers.rebalancing = group, true, true, true
	if !slices.Contains(m.brokers.groups, group) {
		m.brokers.groups = append(m.brokers.groups, group)
	}
	if m.wire.endJoin == nil {
		m.wire.endJoin = m.beginStep(spec.StepJoin, 0)
	}
}

func (m *member) identify(as groupMember) {
	if as.id != "" && !slices.Contains(m.wire.ids, as) {
		m.wire.ids = append(m.wire.ids, as)
	}
	m.brokers.watching = true
}

// join and sync wait for other members, and so give up the lock.
func (m *member) join(c *tap.Conn, req *kmsg.JoinGroupRequest) (resp kmsg.Response) {
	m.wire.told = true
	m.beginJoin(req.Group)
	if m.awake() != nil {
		return nil
	}
	m.wire.joining++
	m.unlocked(func() { resp = c.Forward(req) })
	m.wire.joining--
	if joined, ok := resp.(*kmsg.JoinGroupResponse); ok {
		m.identify(groupMember{group: req.Group, id: joined.MemberID})
	}
	return resp
}

func (m *member) sync(c *tap.Conn, req *kmsg.SyncGroupRequest) (resp kmsg.Response) {
	m.unlocked(func() { resp = c.Forward(req) })
	m.awaitRecords() // a cooperative member learns only now what it must give up
	if synced, ok := resp.(*kmsg.SyncGroupResponse); ok && synced.ErrorCode == 0 && m.active() {
		var share kmsg.ConsumerMemberAssignment
		var partitions []history.Partition
		if share.ReadFrom(synced.MemberAssignment) == nil { // else it is empty, or not a consumer's
			for _, t := range share.Topics {
				for _, index := range t.Partitions {
					partitions = append(partitions, history.Partition{Topic: t.Topic, Index: index})
				}
			}
		}
		m.wire.told = false
		m.assign(partitions)
	}
	return resp
}

func (m *member) reconcile(c *tap.Conn, req *kmsg.ConsumerGroupHeartbeatRequest) kmsg.Response {
	if req.MemberEpoch == 0 {
		m.beginJoin(req.Group)
		if m.awake() != nil {
			return nil
		}
	}
	resp, _ := c.Forward(req).(*kmsg.ConsumerGroupHeartbeatResponse)
	if resp == nil {
		return nil
	}
	resp.HeartbeatIntervalMillis = min(resp.HeartbeatIntervalMillis, heartbeatMillis)
	if resp.MemberID != nil {
		m.identify(groupMember{group: req.Group, id: *resp.MemberID, modern: true})
	}
	if resp.ErrorCode == 0 && resp.Assignment != nil {
		m.awaitRecords()
		if !m.active() {
			return resp
		}
		var partitions []history.Partition
		for _, t := range resp.Assignment.Topics {
			for _, index := range t.Partitions {
				p, _ := m.brokers.partition("", t.TopicID, index)
				partitions = append(partitions, p)
			}
		}
		m.assign(partitions)
	}
	return resp
}

// awaitRecords holds back the news of a rebalance, as a slow network might,
// until the process has just been given records, if some are about to arrive.
// Heartbeats and flushes often run on timers in step, so that its buffer would
// otherwise be empty every time.
func (m *member) awaitRecords() {
	const limit = 5 * slowTick
	at, due := m.cluster.NextArrival(nil)
	if !due || m.fetched == 0 || at-m.clock.now[story] > limit {
		return
	}
	before, from := m.fetched, m.clock.now[elapsed]
	m.moveStory(at - m.clock.now[story])
	for taken := false; !taken && m.clock.now[elapsed]-from < limit && m.active() && !m.over; {
		// A client asks for more once it has handed on what it had.
		taken = m.fetched > before
		for _, read := range m.wire.reads {
			taken = taken && read.asked >= read.next
		}
		m.unlocked(func() { time.Sleep(quickTick) })
	}
}

// assign gives the process some partitions. It keeps any others until they go
// to someone else, since a member may finish and commit what it gives up.
func (m *member) assign(partitions []history.Partition) {
	var changed []*member
	for _, p := range partitions {
		was := m.brokers.owners[p]
		if at := m.wire.reads[p]; at != nil && at.next >= 0 && was == m {
			at.kept = true
			delete(m.wire.stored, p)
			delete(m.wire.latest, p)
		}
		if was == m || m.scenario.Topics[p.Topic] == 0 {
			continue
		}
		for _, party := range []*member{was, m} {
			if party != nil && !slices.Contains(changed, party) {
				changed = append(changed, party)
			}
		}
		m.brokers.owners[p] = m
		if at := m.wire.reads[p]; at != nil {
			at.next = -1 // it has yet to say where it resumes
		}
	}
	for _, party := range changed {
		party.recordShare()
	}
	if end := m.wire.endJoin; end != nil {
		m.wire.endJoin = nil
		end()
	}
}

func (m *member) recordShare() {
	e := history.Event{Kind: history.Assign, Actor: m.name}
	for _, p := range m.history.Streams {
		if m.brokers.owners[p] == m {
			e.Positions = append(e.Positions, history.Position{Partition: p})
		}
	}
	m.record(e)
}

// evict does at once what the brokers' timeouts would do to a dead or frozen process.
func (b *brokerView) evict(m *member) {
	held := false
	for p, owner := range b.owners {
		if owner == m {
			held = true
			delete(b.owners, p)
		}
	}
	if held && m.state == paused {
		m.recordShare()
	}
	for id, tx := range b.transactions {
		if tx.owner == m {
			delete(b.transactions, id)
			b.ask(b.cluster.Fake().CoordinatorFor(id), &kmsg.InitProducerIDRequest{
				TransactionalID: &id, TransactionTimeoutMillis: int32(time.Minute.Milliseconds()), ProducerID: -1, ProducerEpoch: -1,
			})
		}
	}
	for _, as := range m.wire.ids {
		b.expel(as)
	}
	b.watching = true
}

func (b *brokerView) expel(as groupMember) {
	var req kmsg.Request = &kmsg.LeaveGroupRequest{Group: as.group, MemberID: as.id}
	if as.modern {
		req = &kmsg.ConsumerGroupHeartbeatRequest{Group: as.group, MemberID: as.id, MemberEpoch: -1, RebalanceTimeoutMillis: -1}
	}
	b.ask(b.cluster.Fake().CoordinatorFor(as.group), req)
}

// tend follows the groups while they change. It expels the members of dead
// processes that evict could not: their join was under way, or the coordinator down.
func (b *brokerView) tend() {
	if !b.watching {
		return
	}
	wasPreparing := b.preparing
	b.rebalancing, b.preparing = slices.ContainsFunc(b.members, func(m *member) bool { return m.wire.joining > 0 }), false
	for _, group := range b.groups {
		info := b.cluster.Fake().GroupInfo(group)
		if info == nil {
			continue
		}
		b.preparing = b.preparing || info.State == "PreparingRebalance"
		b.rebalancing = b.rebalancing || info.State != "Stable" && len(info.Members) > 0
		for _, listed := range info.Members {
			i := slices.IndexFunc(b.members, func(m *member) bool { return m.name == listed.ClientID })
			if i >= 0 && !b.members[i].active() {
				b.rebalancing = true
				modern := slices.Contains(b.members[i].wire.ids, groupMember{group, listed.MemberID, true})
				b.expel(groupMember{group, listed.MemberID, modern})
			}
		}
	}
	b.watching = b.rebalancing
	if b.preparing && !wasPreparing {
		b.rebalanceFrom = b.clock.now[elapsed]
	}
}

// newsPending reports whether a member has yet to hear of a rebalance, as it
// will at its next heartbeat.
func (b *brokerView) newsPending() bool {
	return b.preparing && b.clock.now[elapsed]-b.rebalanceFrom < newsLimit &&
		slices.ContainsFunc(b.members, func(m *member) bool { return m.state == running && !m.wire.told })
}
