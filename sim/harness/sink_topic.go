package harness

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"slices"
	"sync"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/internal/tap"
)

// An outputTopic is one that the consumer writes to. What a transaction writes
// counts from its commit, even while another that is open keeps readers waiting.
type outputTopic struct {
	name string
	kind history.Kind // Output or Skip
	next map[int32]int64
}

func (m *member) produce(c *tap.Conn, req *kmsg.ProduceRequest) kmsg.Response {
	records, refusal := 0, req.ResponseKind().(*kmsg.ProduceResponse)
	for _, t := range req.Topics {
		refused := kmsg.ProduceResponseTopic{Topic: t.Topic, TopicID: t.TopicID}
		for _, data := range t.Partitions {
			switch p, ours := m.brokers.partition(t.Topic, t.TopicID, data.Partition); {
			case ours:
				m.fail(&SetupError{Problem: fmt.Sprintf("the consumer writes to %s, which it also reads; only the harness may write there", p.Topic)})
				return nil
			case p.Topic == m.opts.Output.Topic:
				_, n := scanBatches(data.Records)
				records += n
			}
			// Clients do not retry this error, so the consumer's own code meets it.
			answer := kmsg.NewProduceResponseTopicPartition()
			answer.Partition, answer.ErrorCode, answer.BaseOffset = data.Partition, kerr.InvalidRecord.Code, -1
			refused.Partitions = append(refused.Partitions, answer)
		}
		refusal.Topics = append(refusal.Topics, refused)
	}
	var resp kmsg.Response
	send := func(int, int) error {
		resp = c.Forward(req)
		if resp == nil {
			return net.ErrClosed
		}
		take := m.took
		if req.TransactionID != nil {
			take = m.transaction(*req.TransactionID).stage
		}
		m.sink.readTopics(take)
		return nil
	}
	var err error
	if records == 0 {
		err = send(0, 0)
	} else {
		err = m.write(context.Background(), records, nil, false, send)
	}
	switch {
	case errors.Is(err, ErrRefused):
		return refusal
	case err != nil:
		return nil
	}
	return resp
}

var decompressor = sync.OnceValue(func() kgo.Decompressor { return kgo.DefaultDecompressor() })

// readTopics hands over what has just been appended to the output topics.
func (s *sink) readTopics(take func(history.Kind, []history.ID)) {
	for _, topic := range s.topics {
		if topic.next == nil {
			topic.next = map[int32]int64{}
		}
		for _, info := range s.cluster.Fake().PartitionInfos(topic.name) {
			if topic.next[info.Partition] < info.HighWatermark {
				take(topic.kind, s.readTopic(topic, info.Leader, info.Partition))
			}
		}
	}
}

func (s *sink) readTopic(topic *outputTopic, leader, partition int32) (ids []history.ID) {
	from := topic.next[partition]
	resp, _ := s.brokers.ask(leader, &kmsg.FetchRequest{
		Version: 4, ReplicaID: -1, MaxBytes: math.MaxInt32,
		Topics: []kmsg.FetchRequestTopic{{Topic: topic.name, Partitions: []kmsg.FetchRequestTopicPartition{
			{Partition: partition, FetchOffset: from, PartitionMaxBytes: math.MaxInt32},
		}}},
	}).(*kmsg.FetchResponse)
	if resp == nil || len(resp.Topics) == 0 {
		return nil
	}
	opts := kgo.ProcessFetchPartitionOpts{Offset: from, Topic: topic.name, Partition: partition}
	read, next := kgo.ProcessFetchPartition(opts, &resp.Topics[0].Partitions[0], decompressor(), nil)
	topic.next[partition] = next
	for _, r := range read.Records {
		found := slices.Concat(s.ids.inValue(r.Value), s.ids.find(r.Key, false))
		for _, h := range r.Headers {
			found = append(found, s.ids.find(h.Value, false)...)
		}
		slices.Sort(found)
		ids = append(ids, slices.Compact(found)...)
	}
	return ids
}
