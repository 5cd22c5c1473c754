package cluster

import (
	"cmp"
	"fmt"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A consumer that follows a trickle costs a produce and a fetch for each
// record. With Options.Ahead, the traffic makes that round trip all at once,
// and a Client hands out each record only when it is due.

// sendAhead produces what it can of the traffic, and fetches it back.
func (c *Cluster) sendAhead(s *spec.Scenario) error {
	logs, err := c.producer.SendAhead(s)
	if err != nil {
		return err
	}
	f := fetcher{send: c.send, replica: wire.ConsumerReplica}
	for i := range logs {
		if l := &logs[i]; l.End > 0 {
			f.add(history.Position{Partition: l.Partition}, l.Leader, 0, l.Largest)
		}
	}
	fetched, err := f.fetch()
	if err != nil {
		return err
	}
	for _, got := range fetched {
		c.streams[c.producer.Topics.Log(got.Partition).Stream].early = got.Records
	}
	for i := range logs {
		if n := len(c.streams[i].early); int64(n) != logs[i].End {
			return fmt.Errorf("%s gave back %d of %d records", logs[i].Partition, n, logs[i].End)
		}
	}
	return nil
}

// fetchDue is Fetch while the brokers are ahead of time. It answers as they
// would if they held only what is due. It follows findLeaders.
func (cl *Client) fetchDue(from []history.Position, want int) (fetched []world.Fetched, unavailable error) {
	var asked [brokers]bool
	for _, p := range from {
		node, err := cl.leaderOf(p.Partition)
		if err != nil {
			unavailable = cmp.Or(unavailable, err)
			continue
		}
		if !asked[node] {
			asked[node] = true
			cl.requests++
		}
		l := cl.cluster.producer.Topics.Log(p.Partition)
		switch s := &cl.cluster.streams[l.Stream]; {
		case p.Offset < s.start.Load() || p.Offset > l.End:
			fetched = append(fetched, world.Fetched{Partition: p.Partition, Next: p.Offset, Err: world.ErrOutOfRange})
		case p.Offset < l.End:
			due := s.early[p.Offset:l.End]
			if want > 0 {
				due = due[:min(want, len(due))]
			}
			records := append(world.NewRecords(len(due)), due...) // the caller may recycle its list
			fetched = append(fetched, world.Fetched{Partition: p.Partition, Records: records, Next: p.Offset + int64(len(due))})
		}
	}
	if len(fetched) > 0 {
		return fetched, nil
	}
	return nil, unavailable
}
