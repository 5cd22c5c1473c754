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

func TestAdvanceRecordsRuns(t *testing.T) {
	l := start(t, orders(2,
		spec.Traffic{Partition: new(0), Records: 3},
		spec.Traffic{Records: 4, At: at(1), Over: 4 * time.Second},
		spec.Traffic{Partition: new(1), Records: 2, At: at(3), Transaction: spec.Abort},
	), cluster.Options{})
	l.advance(10)
	run := func(name string, p int32, since, until int, id, from, n int64) history.Event {
		return history.Event{
			Kind: history.Produce, Name: name, Since: *at(since), Until: *at(until),
			IDs:    []history.Span{span(int(p), id, id+n)},
			Ranges: []history.Range{{Partition: partition(p), From: from, Until: from + n}},
		}
	}
	equal(t, "events", l.events, []history.Event{
		run("", 0, 0, 0, 0, 0, 3),
		run("", 0, 1, 3, 3, 3, 2),
		run("", 1, 2, 2, 0, 0, 1),
		run(history.Aborted, 1, 3, 3, 1, 1, 2),
		{Kind: history.Marker, Since: *at(3), Until: *at(3), Ranges: []history.Range{{Partition: partition(1), From: 3, Until: 4}}},
		run("", 1, 4, 4, 3, 4, 1),
	})
	equal(t, "last arrival", l.LastArrival(), *at(4))
}

func TestAdvanceSendsOneRequestForEachLeader(t *testing.T) {
	for spread, want := range map[bool]int{false: 1, true: 3} {
		l := start(t, orders(6, spec.Traffic{Records: 3000, At: at(1)}), cluster.Options{Spread: spread})
		requests := 0
		l.Fake().Control(func(kmsg.Request) (kmsg.Response, error, bool) {
			requests++
			return nil, nil, false
		})
		l.advance(1)
		l.advance(2)
		equal(t, "requests", requests, want)
	}
}

func TestValues(t *testing.T) {
	l := start(t, orders(1, spec.Traffic{Records: 2, Size: 22, Poison: new(0)}, spec.Traffic{Records: 1}), cluster.Options{})
	equal(t, "records", read(t, l.client, offsets(0)[0]), []world.Record{
		{Offset: 0, Value: []byte("id0000000000000000!...")},
		{Offset: 1, Value: []byte("id0000000000000001 ...")},
		{Offset: 2, Value: []byte("id0000000000000002 " + strings.Repeat(".", 81))},
	})
}

func TestKeys(t *testing.T) {
	keys := func(seed int64) (counts map[string]int, homes map[string]int32) {
		s := orders(5, spec.Traffic{Records: 4000, Keys: 4, Skew: 0.6})
		s.Seed = seed
		l := start(t, s, cluster.Options{})
		counts, homes = map[string]int{}, map[string]int32{}
		for _, from := range l.list(l.client.Earliest) {
			for _, r := range read(t, l.client, from) {
				if home, seen := homes[string(r.Key)]; seen && home != from.Index {
					t.Fatalf("%s is in partitions %d and %d", r.Key, home, from.Index)
				}
				counts[string(r.Key)]++
				homes[string(r.Key)] = from.Index
			}
		}
		return counts, homes
	}
	counts, homes := keys(1)
	for key, want := range map[string]int{"key-0": 2800, "key-1": 400, "key-2": 400, "key-3": 400} {
		if got := counts[key]; got < want-100 || got > want+100 {
			t.Errorf("%s has %d records, want about %d", key, got, want)
		}
	}
	other, otherHomes := keys(2)
	equal(t, "partitions of the keys under another seed", otherHomes, homes)
	if other["key-0"] == counts["key-0"] && other["key-1"] == counts["key-1"] {
		t.Errorf("another seed also gave %v", other)
	}
}

func TestOpenTransactionHoldsBackCommittedReaders(t *testing.T) {
	for end, want := range map[spec.Transaction][]int64{spec.Commit: {0, 1, 2, 3}, spec.Abort: {0, 2}} {
		l := start(t, orders(1,
			spec.Traffic{Records: 1},
			spec.Traffic{Records: 2, At: at(1), Over: 10 * time.Second, Transaction: end},
			spec.Traffic{Records: 1, At: at(2)},
		), cluster.Options{})
		committed := l.Client(group, true)
		l.advance(5)
		equal(t, "stable end", l.list(committed.Latest), offsets(1))
		equal(t, "end", l.list(l.client.Latest), offsets(3))
		equal(t, "while open", offsetsOf(read(t, committed, offsets(0)[0])), []int64{0})
		l.advance(6)
		equal(t, "stable end", l.list(committed.Latest), offsets(5))
		equal(t, "after "+string(end), offsetsOf(read(t, committed, offsets(0)[0])), want)
		equal(t, "uncommitted", offsetsOf(read(t, l.client, offsets(0)[0])), []int64{0, 1, 2, 3})
	}
}

func TestNewRefusesBadScenarios(t *testing.T) {
	for want, s := range map[string]*spec.Scenario{
		"at least one partition":  orders(0),
		"never has a partition 2": orders(2, spec.Traffic{Partition: new(2), Records: 1}),
		`no topic "order"`:        {Topics: map[string]int{"orders": 1}, Traffic: []spec.Traffic{{Topic: "order"}}},
	} {
		if _, err := cluster.New(s, cluster.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
