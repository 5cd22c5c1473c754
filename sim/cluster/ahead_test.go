package cluster_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

func TestWhatIsSentAhead(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*spec.Traffic)
		fault  spec.Fault
		want   int64
	}{
		"all":                  {fault: spec.Fault{Do: spec.DeleteRecords, After: spec.StepFetch}, want: 10},
		"up to a new topic":    {fault: spec.Fault{Do: spec.RecreateTopic, At: at(5)}, want: 4},
		"up to new partitions": {fault: spec.Fault{Do: spec.AddPartitions, At: at(3), To: 2}, want: 2},
		"at an unknown time":   {fault: spec.Fault{Do: spec.RecreateTopic, After: spec.StepFetch}},
		"compacted":            {fault: spec.Fault{Do: spec.Compact, At: at(5)}},
		"a transaction":        {change: func(t *spec.Traffic) { t.Transaction = spec.Commit }},
		"more than a fetch":    {change: func(t *spec.Traffic) { t.Size = 110_000 }},
	} {
		s := orders(1, spec.Traffic{Records: 10, At: at(1), Over: *at(10)})
		s.Faults = []spec.Fault{c.fault}
		if c.change != nil {
			c.change(&s.Traffic[0])
		}
		l := start(t, s, cluster.Options{Ahead: true})
		equal(t, name, l.Fake().PartitionInfo("orders", 0).HighWatermark, c.want)
		equal(t, name+", events", l.events, nil)
	}
}

func TestRecordsSentAheadStayHiddenUntilDue(t *testing.T) {
	l := start(t, orders(2, spec.Traffic{Records: 10, At: at(1), Over: *at(10)}), cluster.Options{Ahead: true})
	l.advance(4)
	equal(t, "ends", l.list(l.client.Latest), offsets(2, 2))
	equal(t, "offsets", offsetsOf(read(t, l.client, offsets(0)[0])), []int64{0, 1})
	fetched, err := l.client.Fetch(offsets(2, 3), 1)
	check(t, err)
	equal(t, "at and beyond the end", fetched, []world.Fetched{{Partition: partition(1), Next: 3, Err: world.ErrOutOfRange}})

	if _, err := l.Inject(spec.Fault{Do: spec.RecreateTopic}); err == nil {
		t.Error("a fault that the scenario does not have deleted records that were not yet due")
	}
}
