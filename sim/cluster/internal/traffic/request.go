package traffic

import (
	"fmt"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
)

// requestBytes is how much may pile up before it is sent.
const requestBytes = 1 << 20

// flush sends the unsent batches, in one request for each leader.
//
// A request may hold several batches for a partition, from several producers.
// kfake appends them in order and answers for the last. Kafka takes only one.
func (p *Producer) flush() error {
	p.unsentBytes = 0
	for i := range p.Logs {
		if l := &p.Logs[i]; !l.unsent.Empty() {
			p.gather(l.Leader, p.Logs[i:])
			if err := p.opts.Send(l.Leader, &p.request, &p.response); err != nil {
				return err
			}
			if err := p.checkResponse(); err != nil {
				return err
			}
		}
	}
	return nil
}

// gather moves the batches of those logs that leader leads into the request.
func (p *Producer) gather(leader int32, logs []Log) {
	const (
		cheapest        = 3
		joinsImplicitly = 12 // adds its partitions to a transaction (KIP-890)
	)
	req := &p.request
	*req = kmsg.ProduceRequest{Version: cheapest, Acks: -1, Topics: req.Topics[:0]}
	p.entries = p.entries[:0]
	start := 0
	for i := range logs {
		l := &logs[i]
		if l.Leader != leader || l.unsent.Empty() {
			continue
		}
		if len(l.shares) > 0 {
			req.Version = joinsImplicitly
		}
		if n := len(req.Topics); n == 0 || req.Topics[n-1].Topic != l.Topic {
			req.Topics, start = append(req.Topics, kmsg.ProduceRequestTopic{Topic: l.Topic}), len(p.entries)
		}
		var inLast int64
		p.entries, inLast = l.unsent.Take(p.entries, l.Index)
		l.lastSent = l.End - inLast
		req.Topics[len(req.Topics)-1].Partitions = p.entries[start:]
	}
}

// checkResponse makes sure that the records got the offsets that the history will state.
func (p *Producer) checkResponse() error {
	for _, t := range p.response.Topics {
		for i := range t.Partitions {
			answer := &t.Partitions[i]
			l := p.Topics.Log(history.Partition{Topic: t.Topic, Index: answer.Partition})
			if err := kerr.ErrorForCode(answer.ErrorCode); err != nil {
				return fmt.Errorf("producing to %s: %w", l.Partition, err)
			}
			if answer.BaseOffset != l.lastSent {
				return fmt.Errorf("producing to %s: got offset %d instead of %d; only the scenario may write to a topic that has traffic",
					l.Partition, answer.BaseOffset, l.lastSent)
			}
		}
	}
	return nil
}

// SendEmptyBatches ends each partition of t with a batch that has no records
// and takes no offset, unless it is empty or ends with a marker.
func (p *Producer) SendEmptyBatches(t *Topic) error {
	for i := range t.Logs {
		l := &t.Logs[i]
		if n := len(l.markers); l.End > 0 && (n == 0 || l.markers[n-1] != l.End-1) {
			l.unsent.Begin(nil, 0, p.zero+p.now.Milliseconds())
		}
	}
	return p.flush()
}
