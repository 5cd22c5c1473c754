package traffic

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/wire"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// TransactionTimeoutMillis is the longest that the protocol can state, about
// 25 days. The brokers must allow it.
const TransactionTimeoutMillis = math.MaxInt32

func (s *source) transactionID() string { return "offsetlab-traffic-" + strconv.Itoa(s.order) }

// enlist makes l part of the transaction of s, if it has one, and returns the
// sequence number of the next record.
func (p *Producer) enlist(s *source, l *Log) (int32, error) {
	if s.Transaction == "" {
		return 0, nil
	}
	if s.producer == nil {
		var resp kmsg.InitProducerIDResponse
		req := kmsg.InitProducerIDRequest{
			TransactionalID: new(s.transactionID()), TransactionTimeoutMillis: TransactionTimeoutMillis,
		}
		if err := p.askCoordinator(s, &req, &resp, &resp.ErrorCode); err != nil {
			return 0, err
		}
		s.producer = &wire.Producer{ID: resp.ProducerID, Epoch: resp.ProducerEpoch}
	}
	i := l.shareOf(s)
	if i < 0 {
		i, l.shares = len(l.shares), append(l.shares, share{of: s})
	}
	sh := &l.shares[i]
	if sh.sequence == 0 {
		sh.first = l.End
	}
	sh.sequence++
	return sh.sequence - 1, nil
}

// endTransaction commits or aborts the transaction of s, if it has one, which
// puts a marker into each partition that it wrote to.
func (p *Producer) endTransaction(s *source) error {
	if s.producer == nil {
		return nil
	}
	if err := p.flush(); err != nil {
		return err
	}
	var resp kmsg.EndTxnResponse
	req := kmsg.EndTxnRequest{
		Version: 5, TransactionalID: s.transactionID(), Commit: s.Transaction == spec.Commit,
		ProducerID: s.producer.ID, ProducerEpoch: s.producer.Epoch,
	}
	if err := p.askCoordinator(s, &req, &resp, &resp.ErrorCode); err != nil {
		return err
	}
	for i := range s.topic.Logs {
		l := &s.topic.Logs[i]
		if j := l.shareOf(s); j >= 0 {
			p.events = append(p.events, history.Event{
				Kind: history.Marker, Since: max(s.due, 0), Until: max(s.due, 0),
				Ranges: []history.Range{{Partition: l.Partition, From: l.End, Until: l.End + 1}},
			})
			l.shares, l.markers, l.run = slices.Delete(l.shares, j, j+1), append(l.markers, l.End), 0
			l.End++
		}
	}
	return nil
}

// askCoordinator sends req to the coordinator of the transaction of s. code points into resp.
func (p *Producer) askCoordinator(s *source, req kmsg.Request, resp kmsg.Response, code *int16) error {
	node, err := p.opts.Send.Coordinator(s.topic.Logs[0].Leader, wire.TransactionCoordinator, s.transactionID())
	if err == nil {
		err = p.opts.Send(node, req, resp)
	}
	if err == nil {
		err = kerr.ErrorForCode(*code)
	}
	if err != nil {
		return fmt.Errorf("the transaction of traffic entry %d: %w", s.order+1, err)
	}
	return nil
}
