package remote_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster/remote"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func start(t *testing.T) (*kfake.Cluster, *remote.Server) {
	t.Helper()
	fake, err := kfake.NewCluster()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(fake.Close)
	server, err := remote.Connect(t.Context(), remote.Config{Brokers: fake.ListenAddrs(), Prefix: "team."})
	if err != nil {
		t.Fatal(err)
	}
	return fake, server
}

// fill sends 1000 plain records, a transaction and 1000 more, and returns where the history says that they end.
func fill(t *testing.T, server *remote.Server) (end int64, err error) {
	t.Helper()
	s := &spec.Scenario{Topics: map[string]int{"orders": 1},
		Traffic: []spec.Traffic{{Records: 1000}, {Records: 500, Transaction: spec.Commit}, {Records: 1000}}}
	c, err := server.New(t.Context(), s, func(e history.Event) { end = e.Ranges[0].Until })
	if err != nil {
		return 0, err
	}
	defer c.Close()
	err = c.Advance(0)
	return end, err
}

// kfake would accept what this refuses.
func TestProducesAsKafkaDemands(t *testing.T) {
	fake, server := start(t)
	fake.ControlKey(kmsg.Produce.Int16(), func(r kmsg.Request) (kmsg.Response, error, bool) {
		req := r.(*kmsg.ProduceRequest)
		topic := req.Topics[0]
		var batch kmsg.RecordBatch
		if err := batch.ReadFrom(topic.Partitions[0].Records); err != nil || len(topic.Partitions) > 1 {
			t.Errorf("%d batches for one partition, and the error %v", len(topic.Partitions), err)
		}
		id := req.TransactionID
		if (batch.ProducerID >= 0) != (id != nil) || id != nil && !strings.HasPrefix(*id, server.Prefix()) || !strings.HasPrefix(topic.Topic, "team.") {
			t.Errorf("producer %d writes to %s with the transactional id %v", batch.ProducerID, topic.Topic, id)
		}
		return nil, nil, false
	})
	fake.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.NotLeaderForPartition, Count: 3})
	if end, err := fill(t, server); end != 2501 || errors.Join(err, server.Close()) != nil {
		t.Errorf("the log ends at %d, with the error %v", end, err)
	}
}

func TestAnUnansweredProduceIsNotRepeated(t *testing.T) {
	fake, server := start(t)
	fake.ControlKey(kmsg.Produce.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) { return nil, errors.New("hang up"), true })
	if _, err := fill(t, server); err == nil || !strings.Contains(err.Error(), "did not answer") {
		t.Errorf("got the error %v", err)
	}
	if err := server.Close(); err != nil {
		t.Error(err)
	}
}

func TestRefusals(t *testing.T) {
	for key, want := range map[kmsg.Key]string{
		kmsg.CreateTopics: "creating topic PREFIX1-orders: TOPIC_AUTHORIZATION_FAILED",
		kmsg.DeleteTopics: "could not remove the topics [PREFIX1-orders]",
	} {
		fake, server := start(t)
		fake.Fault(kfake.Fault{Keys: []kmsg.Key{key}, Err: kerr.TopicAuthorizationFailed, Count: -1})
		_, err := fill(t, server)
		if err = errors.Join(err, server.Close()); err == nil || !strings.HasPrefix(err.Error(), strings.Replace(want, "PREFIX", server.Prefix(), 1)) {
			t.Errorf("without the right to %s: %v", key.Name(), err)
		}
	}
}
