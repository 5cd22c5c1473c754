package cluster_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

func TestFetchReadsAboutWhatIsWanted(t *testing.T) {
	const batch = 150 // records of the default size
	l := start(t, orders(2, spec.Traffic{Records: 40_000}), cluster.Options{})
	for _, c := range []struct{ want, least, most int }{
		{1, 1, 2*batch + 1},
		{1000, 1000, 1100 + 2*batch},
		{20_000, 9000, 1 << 20 / 100},
		{0, 9000, 1 << 20 / 100},
	} {
		before := l.client.Requests()
		fetched, err := l.client.Fetch(offsets(140, 7000), c.want)
		check(t, err)
		equal(t, "partitions", len(fetched), 2)
		for _, f := range fetched {
			if n := len(f.Records); n < c.least || n > c.most {
				t.Errorf("wanting %d gave %d records of %s, want %d to %d", c.want, n, f.Partition, c.least, c.most)
			}
		}
		if n := l.client.Requests() - before; n > 2 { // the first call also asks for metadata
			t.Errorf("wanting %d took %d requests", c.want, n)
		}
	}
}

func TestFetchReturnsLargeRecordsOfEveryPartition(t *testing.T) {
	l := start(t, orders(2, spec.Traffic{Records: 4, Size: 2 << 20}), cluster.Options{})
	fetched, err := l.client.Fetch(offsets(0, 1), 10)
	check(t, err)
	equal(t, "offsets", [][]int64{offsetsOf(fetched[0].Records), offsetsOf(fetched[1].Records)}, [][]int64{{0}, {1}})
}

func TestFetchReadsOnPastAbortedRecords(t *testing.T) {
	l := start(t, orders(1, spec.Traffic{Records: 2000, Transaction: spec.Abort}, spec.Traffic{Records: 2}), cluster.Options{})
	fetched, err := l.Client(group, true).Fetch(offsets(0), 2)
	check(t, err)
	equal(t, "offsets", offsetsOf(fetched[0].Records), []int64{2001, 2002})
}

func TestFetchAtAndBeyondTheEnd(t *testing.T) {
	l := start(t, orders(2, spec.Traffic{Records: 4}), cluster.Options{})
	fetched, err := l.client.Fetch(offsets(2, 3), 1)
	check(t, err)
	equal(t, "fetched", fetched, []world.Fetched{{Partition: partition(1), Next: 3, Err: world.ErrOutOfRange}})
}

func TestCommit(t *testing.T) {
	l := start(t, orders(3), cluster.Options{})
	equal(t, "at first", l.list(l.client.Committed), nil)
	check(t, l.client.Commit(offsets(0, 7)))
	equal(t, "committed", l.list(l.client.Committed), offsets(0, 7))
	equal(t, "another group", l.list(l.Client("others", false).Committed), nil)
}

func TestMissingPartitionIsUnavailable(t *testing.T) {
	l := start(t, orders(1), cluster.Options{})
	_, err := l.client.Latest([]history.Partition{partition(1)})
	unavailable(t, "Latest", err)
	_, err = l.client.Fetch(offsets(0, 0), 1)
	unavailable(t, "Fetch", err)
}

func TestClosedClusterFailsEveryCall(t *testing.T) {
	l := start(t, orders(1), cluster.Options{})
	heal, err := l.Inject(spec.Fault{Do: spec.CutNetwork})
	check(t, err)
	l.Close()
	_, injectErr := l.Inject(spec.Fault{Do: spec.MoveLeader})
	_, fetchErr := l.Client(group, false).Fetch(offsets(0), 1)
	_, dialErr := l.Dial(t.Context(), "tcp", l.Addrs()[0])
	for i, err := range []error{heal(), l.Advance(1), injectErr, fetchErr, dialErr, l.client.Commit(offsets(0))} {
		if err == nil {
			t.Errorf("call %d succeeded", i)
		}
	}
}
