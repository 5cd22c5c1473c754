package cluster_test

import (
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

// serving says what works: each partition by its number, and c for commits.
func (l *lab) serving() (works string) {
	l.tb.Helper()
	try := func(name string, err error) {
		if err == nil {
			works += name
		} else {
			unavailable(l.tb, name, err)
		}
	}
	for _, from := range offsets(0, 0, 0) {
		_, fetchErr := l.client.Fetch([]history.Position{from}, 1)
		_, listErr := l.client.Latest([]history.Partition{from.Partition})
		equal(l.tb, "Latest works as Fetch does", listErr == nil, fetchErr == nil)
		try(string('0'+from.Index), fetchErr)
	}
	_, lookErr := l.client.Committed([]history.Partition{partition(0)})
	commitErr := l.client.Commit(offsets(0))
	equal(l.tb, "Committed works as Commit does", lookErr == nil, commitErr == nil)
	try("c", commitErr)
	return works
}

func TestLastingFaults(t *testing.T) {
	for _, c := range []struct {
		fault   spec.Fault
		serving string
	}{
		{spec.Fault{Do: spec.BrokerDown}, "12"},
		{spec.Fault{Do: spec.BrokerDown, Partition: new(1)}, "02c"},
		{spec.Fault{Do: spec.CutNetwork}, ""},
		{spec.Fault{Do: spec.MoveLeader, For: time.Second}, "c"},
		{spec.Fault{Do: spec.MoveLeader, Partition: new(2), For: time.Second}, "01c"},
		{spec.Fault{Do: spec.MoveCoordinator, For: time.Second}, "012"},
	} {
		t.Run(c.fault.String(), func(t *testing.T) {
			l := start(t, orders(3, spec.Traffic{Records: 6, At: at(1)}), cluster.Options{Spread: true})
			equal(t, "before", l.serving(), "012c")
			first, second := l.inject(c.fault), l.inject(c.fault)
			l.advance(1)
			equal(t, "during", l.serving(), c.serving)
			first()
			first()
			equal(t, "with one of two healed", l.serving(), c.serving)
			second()
			equal(t, "healed", l.serving(), "012c")
			equal(t, "sent meanwhile", offsetsOf(read(t, l.client, offsets(0)[0])), []int64{0, 1})
		})
	}
}

func TestMovesLeaveABrokerThatIsDown(t *testing.T) {
	l := start(t, orders(3), cluster.Options{})
	l.inject(spec.Fault{Do: spec.BrokerDown})
	equal(t, "down", l.serving(), "")
	for range 3 {
		l.inject(spec.Fault{Do: spec.MoveLeader})
		l.inject(spec.Fault{Do: spec.MoveCoordinator})
		equal(t, "moved", l.serving(), "012c")
	}
}

func TestOfflinePartitionDoesNotHoldUpOthers(t *testing.T) {
	l := start(t, orders(2, spec.Traffic{Records: 2}), cluster.Options{Spread: true})
	l.inject(spec.Fault{Do: spec.BrokerDown})
	fetched, err := l.client.Fetch(offsets(0, 0), 1)
	check(t, err)
	equal(t, "partition", fetched[0].Partition, partition(1))
	_, err = l.client.Fetch(offsets(0, 1), 1)
	unavailable(t, "with nothing else to return", err)
}

func TestDeleteRecords(t *testing.T) {
	l := start(t, orders(2, spec.Traffic{Records: 4}, spec.Traffic{Partition: new(0), Records: 4}), cluster.Options{})
	l.inject(spec.Fault{Do: spec.DeleteRecords, Below: 4})
	equal(t, "events", l.events, []history.Event{{Kind: history.Delete, Positions: offsets(4, 2)}})
	l.inject(spec.Fault{Do: spec.DeleteRecords, Below: 1})
	equal(t, "earliest", l.list(l.client.Earliest), offsets(4, 2))
	fetched, err := l.client.Fetch(offsets(3), 1)
	check(t, err)
	equal(t, "below the start", fetched[0].Err, world.ErrOutOfRange)
}

func TestAddPartitions(t *testing.T) {
	s := orders(1, spec.Traffic{Records: 8, At: at(1), Over: 8 * time.Second}, spec.Traffic{Partition: new(1), Records: 10, At: at(1)})
	s.Faults = []spec.Fault{{Do: spec.AddPartitions, To: 2}}
	l := start(t, s, cluster.Options{Spread: true})
	equal(t, "streams", l.Streams(), []history.Partition{partition(0), partition(1)})
	l.advance(4)
	equal(t, "before", l.list(l.client.Latest), offsets(4))
	l.inject(s.Faults[0])
	equal(t, "with what waited", l.list(l.client.Latest), offsets(4, 10))
	l.advance(8)
	equal(t, "after", l.list(l.client.Latest), offsets(6, 12))
}

func TestGroupLosesOffsets(t *testing.T) {
	other := history.Position{Partition: history.Partition{Topic: "payments"}, Offset: 9}
	observe := func(left ...history.Position) history.Event {
		return history.Event{Kind: history.Observe, Name: history.Kafka, Positions: left}
	}
	for _, c := range []struct {
		fault  spec.Fault
		events []history.Event
	}{
		{spec.Fault{Do: spec.ExpireOffsets}, []history.Event{observe()}},
		{spec.Fault{Do: spec.ExpireOffsets, Topic: "orders"}, []history.Event{observe(other)}},
		{spec.Fault{Do: spec.RecreateTopic, Topic: "orders"}, []history.Event{{Kind: history.Recreate, Name: "orders"}, observe(other)}},
	} {
		l := start(t, &spec.Scenario{Topics: map[string]int{"orders": 2, "payments": 1}}, cluster.Options{})
		check(t, l.client.Commit(append(offsets(3, 4), other)))
		heal := l.inject(spec.Fault{Do: spec.MoveCoordinator, For: time.Second})
		l.inject(c.fault)
		heal()
		equal(t, "events", l.events, c.events)
		equal(t, "committed", l.list(l.client.Committed), c.events[len(c.events)-1].Positions)
	}
}

func TestRecreatedTopicRestartsOffsetsButNotIDs(t *testing.T) {
	l := start(t, orders(1, spec.Traffic{Records: 5}, spec.Traffic{Records: 1, At: at(1), Size: 20}), cluster.Options{})
	l.inject(spec.Fault{Do: spec.RecreateTopic})
	l.advance(1)
	equal(t, "records", read(t, l.client, offsets(0)[0]), []world.Record{{Value: []byte("id0000000000000005 .")}})
}

// The example is that of Spark's KafkaRDDSuite.
func TestCompactKeepsTheLastOfEachKey(t *testing.T) {
	values := strings.Fields("a1 a2 b1 c1 c2 b2 b3")
	payload := func(id history.ID, _ []byte) (key, value []byte, headers []kmsg.Header) {
		return []byte(values[id.Seq()][:1]), []byte(values[id.Seq()]), nil
	}
	for _, step := range []int{1, 2, 8} {
		s := orders(1, spec.Traffic{Records: 7, At: at(0), Over: 7 * time.Second})
		s.Faults = []spec.Fault{{Do: spec.Compact}}
		l := start(t, s, cluster.Options{Payload: payload})
		for now := 0; now <= 8; now += step {
			l.advance(now)
		}
		heal := l.inject(spec.Fault{Do: spec.MoveLeader, For: time.Second})
		l.inject(s.Faults[0])
		heal()
		equal(t, "events", l.events, []history.Event{{Kind: history.Compact, IDs: []history.Span{span(0, 0, 1), span(0, 2, 4), span(0, 5, 6)}}})
		equal(t, "earliest", l.list(l.client.Earliest), offsets(0))
		equal(t, "records", read(t, l.client, offsets(0)[0]), []world.Record{
			{Offset: 1, Key: []byte("a"), Value: []byte("a2")},
			{Offset: 4, Key: []byte("c"), Value: []byte("c2")},
			{Offset: 6, Key: []byte("b"), Value: []byte("b3")},
		})
	}
}

// Scenario files rely on a seed giving the same keys in every release.
func TestSeedGivesTheKeysOfSparksExample(t *testing.T) {
	s := orders(1, spec.Traffic{Records: 7, Keys: 3})
	s.Seed, s.Faults = 111, []spec.Fault{{Do: spec.Compact}}
	l := start(t, s, cluster.Options{})
	l.inject(s.Faults[0])
	equal(t, "left", offsetsOf(read(t, l.client, offsets(0)[0])), []int64{1, 4, 6})
}

func TestCompactSparesUnkeyedRecordsAndOtherTopics(t *testing.T) {
	s := orders(1, spec.Traffic{Records: 2}, spec.Traffic{Records: 2, Keys: 1})
	s.Topics["payments"] = 1
	s.Traffic = append(s.Traffic, spec.Traffic{Topic: "payments", Records: 2, Keys: 1, At: at(0), Over: time.Second})
	s.Faults = []spec.Fault{{Do: spec.Compact, Topic: "payments"}, {Do: spec.Compact, Topic: "orders"}}
	l := start(t, s, cluster.Options{})
	l.inject(s.Faults[0])
	l.advance(1)
	l.inject(s.Faults[1])
	equal(t, "orders", offsetsOf(read(t, l.client, offsets(0)[0])), []int64{0, 1, 3})
	equal(t, "payments", offsetsOf(read(t, l.client, history.Position{Partition: history.Partition{Topic: "payments"}})), []int64{0, 1})
}

func TestInjectRefusesBadFaults(t *testing.T) {
	l := start(t, &spec.Scenario{Topics: map[string]int{"orders": 1, "payments": 1}}, cluster.Options{})
	for want, f := range map[string]spec.Fault{
		"not a fault of the cluster": {Do: spec.Kill},
		`no topic "order"`:           {Do: spec.MoveLeader, Topic: "order"},
		"no partition 1":             {Do: spec.BrokerDown, Topic: "orders", Partition: new(1)},
		"names none":                 {Do: spec.RecreateTopic},
		"one partition":              {Do: spec.RecreateTopic, Topic: "orders", Partition: new(0)},
		"does not grow":              {Do: spec.AddPartitions, Topic: "orders", To: 2},
		"does not compact":           {Do: spec.Compact, Topic: "orders"},
	} {
		if _, err := l.Inject(f); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
