package cluster

import (
	"github.com/offsetlab/offsetlab/sim/cluster/internal/traffic"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/world"
)

// A request costs more than a few dozen records do, and a batch's tasks fetch
// one partition after another. So a fetch of one partition also asks for the
// small backlogs of the next few. Such an answer is used only if a new request
// would get the same, which makes reading ahead invisible.

// neighbours bounds the partitions that one fetch reads ahead.
const neighbours = 16

// A cursor is where a Client will probably fetch a partition next.
type cursor struct {
	offset int64

	// ahead is everything from offset on, as of the log's end and the layout.
	ahead  world.Fetched
	end    int64
	layout int
}

// holds reports whether c has what a fetch at its offset would return.
func (cl *Client) holds(c *cursor, l *traffic.Log) bool {
	return c.layout == cl.cluster.layout && c.end == l.End
}

// fetchOne is Fetch for a single partition, which is available.
func (cl *Client) fetchOne(from history.Position, want int) ([]world.Fetched, error) {
	topics, logs := cl.cluster.producer.Topics, cl.cluster.producer.Logs
	l := topics.Log(from.Partition)
	if cl.cursors == nil {
		cl.cursors = make([]cursor, len(logs))
	}
	c := &cl.cursors[l.Stream]
	if c.offset == from.Offset && cl.holds(c, l) {
		fetched := []world.Fetched{c.ahead}
		*c = cursor{offset: c.ahead.Next}
		cl.requests++
		return fetched, nil
	}
	cl.fetcher.add(from, l.Leader, want, l.Largest)
	for i := l.Stream + 1; i < min(len(logs), l.Stream+1+neighbours); i++ {
		next, at := &logs[i], &cl.cursors[i]
		backlog := (visibleEnd(next, cl.isolation) - at.offset) * int64(next.Largest)
		if backlog <= 0 || backlog > wire.BatchBytes || cl.holds(at, next) {
			continue
		}
		if leader, err := cl.leaderOf(next.Partition); err == nil && leader == l.Leader {
			cl.fetcher.add(history.Position{Partition: next.Partition, Offset: at.offset}, leader, 0, next.Largest)
		}
	}
	fetched, err := cl.fetcher.fetch()
	var own []world.Fetched
	for i, f := range fetched {
		if f.Partition == from.Partition {
			own, *c = fetched[i:i+1:i+1], cursor{offset: f.Next}
			continue
		}
		next := topics.Log(f.Partition)
		at := &cl.cursors[next.Stream]
		at.ahead, at.end, at.layout = f, next.End, cl.cluster.layout
	}
	return own, err
}
