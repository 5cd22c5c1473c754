package cluster_test

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/offsetlab/offsetlab/sim/cluster"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/spec"
	"github.com/offsetlab/offsetlab/sim/world"
)

const group = "readers"

func orders(partitions int, traffic ...spec.Traffic) *spec.Scenario {
	for i := range traffic {
		traffic[i].Topic = "orders"
	}
	return &spec.Scenario{Topics: map[string]int{"orders": partitions}, Traffic: traffic}
}

func at(seconds int) *time.Duration { return new(time.Duration(seconds) * time.Second) }

func partition(index int32) history.Partition {
	return history.Partition{Topic: "orders", Index: index}
}

// offsets returns positions in partitions 0, 1 and so on.
func offsets(each ...int64) (positions []history.Position) {
	for i, offset := range each {
		positions = append(positions, history.Position{Partition: partition(int32(i)), Offset: offset})
	}
	return positions
}

// A lab is a cluster with its events and a client.
type lab struct {
	*cluster.Cluster
	tb     testing.TB
	client *cluster.Client
	events []history.Event
}

// start returns a lab at time 0.
func start(tb testing.TB, s *spec.Scenario, opts cluster.Options) *lab {
	tb.Helper()
	l := &lab{tb: tb}
	opts.Record = func(e history.Event) { l.events = append(l.events, e) }
	var err error
	l.Cluster, err = cluster.New(s, opts)
	check(tb, err)
	tb.Cleanup(l.Close)
	l.client = l.Client(group, false)
	l.advance(0)
	return l
}

func (l *lab) advance(seconds int) {
	l.tb.Helper()
	check(l.tb, l.Advance(*at(seconds)))
}

// inject forgets earlier events, and returns what heals the fault.
func (l *lab) inject(f spec.Fault) (heal func()) {
	l.tb.Helper()
	l.events = nil
	undo, err := l.Inject(f)
	check(l.tb, err)
	return func() { check(l.tb, undo()) }
}

// list asks for the positions of all partitions that exist.
func (l *lab) list(ask func([]history.Partition) ([]history.Position, error)) []history.Position {
	l.tb.Helper()
	partitions, err := l.client.Partitions()
	check(l.tb, err)
	positions, err := ask(partitions)
	check(l.tb, err)
	return positions
}

// read returns all that cl can read from a position.
func read(tb testing.TB, cl *cluster.Client, from history.Position) (records []world.Record) {
	tb.Helper()
	for {
		fetched, err := cl.Fetch([]history.Position{from}, 0)
		check(tb, err)
		if len(fetched) == 0 {
			return records
		}
		check(tb, fetched[0].Err)
		records, from.Offset = append(records, fetched[0].Records...), fetched[0].Next
	}
}

func offsetsOf(records []world.Record) (each []int64) {
	for _, r := range records {
		each = append(each, r.Offset)
	}
	return each
}

func span(stream int, from, until int64) history.Span {
	return history.Span{From: history.NewID(stream, from), Until: history.NewID(stream, until)}
}

func check(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func equal[T any](tb testing.TB, what string, got, want T) {
	tb.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateErrors()); diff != "" {
		tb.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}

func unavailable(tb testing.TB, what string, err error) {
	tb.Helper()
	if !errors.Is(err, world.ErrUnavailable) {
		tb.Fatalf("%s: got %v, want ErrUnavailable", what, err)
	}
}
