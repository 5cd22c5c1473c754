package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/link"
)

// transactionTimeout is the most that Kafka allows by default.
const transactionTimeout = 15 * time.Minute

// A transaction is one that the traffic has open.
type transaction struct {
	id         string
	producer   int64
	epoch      int16
	partitions []history.Partition
}

// A batch waits for its turn: Kafka takes one for each partition in a request,
// and those of one transaction only.
type batch struct {
	history.Partition
	data   []byte
	within *transaction
}

// send is the traffic's wire.Send. It turns requests that only kfake accepts
// into those that Kafka does, and finds the brokers for them itself.
func (c *Cluster) send(_ int32, req kmsg.Request, resp kmsg.Response) error {
	switch req := req.(type) {
	case *kmsg.ProduceRequest:
		return c.produce(req, resp.(*kmsg.ProduceResponse))
	case *kmsg.InitProducerIDRequest:
		return c.begin(*req.TransactionalID, resp.(*kmsg.InitProducerIDResponse))
	case *kmsg.EndTxnRequest:
		return c.end(c.transactions[req.ProducerID], req.Commit)
	case *kmsg.FindCoordinatorRequest:
		return nil
	}
	return fmt.Errorf("traffic cannot send a %s request to a real cluster", kmsg.NameForKey(req.Key()))
}

// produce answers for the last batch of each partition.
func (c *Cluster) produce(req *kmsg.ProduceRequest, resp *kmsg.ProduceResponse) error {
	var waiting []batch
	for _, t := range req.Topics {
		for _, p := range t.Partitions {
			var header kmsg.RecordBatch
			if err := header.ReadFrom(p.Records); err != nil {
				return err
			}
			waiting = append(waiting, batch{history.Partition{Topic: t.Topic, Index: p.Partition}, p.Records, c.transactions[header.ProducerID]})
		}
	}
	offsets := map[history.Partition]int64{}
	for len(waiting) > 0 {
		var round []batch
		within, passed := waiting[0].within, map[history.Partition]bool{}
		waiting = slices.DeleteFunc(waiting, func(b batch) bool {
			goes := !passed[b.Partition] && b.within == within
			passed[b.Partition] = true
			if goes {
				round = append(round, b)
			}
			return goes
		})
		if err := c.enlist(round); err != nil {
			return fmt.Errorf("adding partitions to a transaction: %w", err)
		}
		if err := c.deliver(round, offsets); err != nil {
			return err
		}
	}
	resp.Topics = nil
	for p, offset := range offsets {
		resp.Topics = append(resp.Topics, kmsg.ProduceResponseTopic{Topic: p.Topic,
			Partitions: []kmsg.ProduceResponseTopicPartition{{Partition: p.Index, BaseOffset: offset}}})
	}
	return nil
}

// deliver notes each batch's offset, and sends a batch again only if the broker
// refused it. Should one be there twice all the same, the traffic's check of
// the offsets ends the run, so that no consumer gets the blame.
func (c *Cluster) deliver(round []batch, offsets map[history.Partition]int64) error {
	var mu sync.Mutex
	return c.link.Try(func(ctx context.Context) error {
		var unknown error
		sent := slices.Clone(round)
		err := c.link.AtLeaders(ctx, len(sent), func(i int) history.Partition { return sent[i].Partition }, func(node int32, indexes []int) (refused error) {
			req, names := kmsg.NewPtrProduceRequest(), map[string]string{}
			for _, i := range indexes {
				b, topic := sent[i], c.link.Topic(sent[i].Topic)
				if _, listed := names[topic]; !listed {
					names[topic], req.Topics = b.Topic, append(req.Topics, kmsg.ProduceRequestTopic{Topic: topic})
				}
				t := &req.Topics[len(req.Topics)-1]
				t.Partitions = append(t.Partitions, kmsg.ProduceRequestTopicPartition{Partition: b.Index, Records: b.data})
				if b.within != nil {
					req.TransactionID = &b.within.id
				}
			}
			resp, err := req.RequestWith(ctx, c.link.Client.Broker(int(node)))
			mu.Lock()
			defer mu.Unlock()
			if err != nil {
				unknown = link.Final{Err: fmt.Errorf("broker %d did not answer: %w", node, err)}
				return unknown
			}
			for _, t := range resp.Topics {
				for _, answer := range t.Partitions {
					p := history.Partition{Topic: names[t.Topic], Index: answer.Partition}
					if err := kerr.ErrorForCode(answer.ErrorCode); err != nil {
						refused = fmt.Errorf("%s/%d: %w", t.Topic, p.Index, err)
						continue
					}
					offsets[p], round = answer.BaseOffset, slices.DeleteFunc(round, func(b batch) bool { return b.Partition == p })
				}
			}
			return refused
		})
		return cmp.Or(unknown, err)
	})
}

func (c *Cluster) begin(name string, answer *kmsg.InitProducerIDResponse) error {
	req := kmsg.NewPtrInitProducerIDRequest()
	req.TransactionalID, req.TransactionTimeoutMillis = new(c.config.Prefix+name), int32(transactionTimeout.Milliseconds())
	return c.link.Try(func(ctx context.Context) error {
		resp, err := req.RequestWith(ctx, c.link.Client)
		if err == nil {
			err = kerr.ErrorForCode(resp.ErrorCode)
		}
		if err != nil {
			return err
		}
		*answer, c.transactions[resp.ProducerID] = *resp, &transaction{id: *req.TransactionalID, producer: resp.ProducerID, epoch: resp.ProducerEpoch}
		return nil
	})
}

// enlist adds a round's partitions to its transaction, if it has one.
func (c *Cluster) enlist(round []batch) error {
	for _, b := range round {
		tx := b.within
		if tx == nil || slices.Contains(tx.partitions, b.Partition) {
			continue
		}
		tx.partitions = append(tx.partitions, b.Partition)
		err := c.link.Try(func(ctx context.Context) error {
			req := kmsg.AddPartitionsToTxnRequest{TransactionalID: tx.id, ProducerID: tx.producer, ProducerEpoch: tx.epoch,
				Topics: []kmsg.AddPartitionsToTxnRequestTopic{{Topic: c.link.Topic(b.Topic), Partitions: []int32{b.Index}}}}
			resp, err := req.RequestWith(ctx, c.link.Client)
			if err != nil {
				return err
			}
			for _, t := range resp.Topics {
				for _, p := range t.Partitions {
					err = cmp.Or(err, kerr.ErrorForCode(p.ErrorCode))
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// end returns once the markers are in the logs. Kafka writes them after its
// answer, and the next record must not take a marker's offset.
func (c *Cluster) end(tx *transaction, commit bool) error {
	delete(c.transactions, tx.producer)
	err := c.link.Try(func(ctx context.Context) error {
		req := kmsg.EndTxnRequest{TransactionalID: tx.id, ProducerID: tx.producer, ProducerEpoch: tx.epoch, Commit: commit}
		resp, err := req.RequestWith(ctx, c.link.Client)
		if err != nil {
			return err
		}
		return kerr.ErrorForCode(resp.ErrorCode)
	})
	if err != nil {
		return err
	}
	return c.link.Try(func(context.Context) error {
		ends, err := c.link.Latest(tx.partitions)
		if slices.ContainsFunc(ends, func(p history.Position) bool { return p.Offset <= c.producer.Topics.Log(p.Partition).End }) {
			return errors.New("a transaction's marker was not written")
		}
		return err
	})
}
