package storeurl_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
)

func TestPositions(t *testing.T) {
	type positions = []history.Position
	var many positions
	for i := range int32(1500) {
		many = append(many, position(strings.Repeat("t", 249), i, int64(i)))
	}
	cases := []struct {
		name  string
		saves []positions
		want  positions
	}{
		{"a new store is empty", nil, nil},
		{"saving nothing", []positions{nil}, nil},
		{"ordered by topic, then number",
			[]positions{{position("b", 0, 1), position("a", 10, 2), position("a", 2, 0)}},
			positions{position("a", 2, 0), position("a", 10, 2), position("b", 0, 1)}},
		{"a save rewinds, adds, and keeps the rest",
			[]positions{{position("a", 0, 9), position("a", 1, 9)}, {position("a", 0, 3)}, {position("a", 0, 2), position("a", 2, 1)}},
			positions{position("a", 0, 2), position("a", 1, 9), position("a", 2, 1)}},
		{"the last mention of a partition wins",
			[]positions{{position("a", 0, 9), position("a", 0, 4)}},
			positions{position("a", 0, 4)}},
		{"topics that differ in case or look like numbers",
			[]positions{{position("orders", 0, 1), position("Orders", 0, 2), position("007", 0, 3), position("7", 0, 4)}},
			positions{position("007", 0, 3), position("7", 0, 4), position("Orders", 0, 2), position("orders", 0, 1)}},
		{"a topic stays text",
			[]positions{{position(`a'); -- "?\ é`, 0, 1)}},
			positions{position(`a'); -- "?\ é`, 0, 1)}},
		{"extreme numbers",
			[]positions{{position("a", 0, -1), position("a", math.MaxInt32, math.MaxInt64)}},
			positions{position("a", 0, -1), position("a", math.MaxInt32, math.MaxInt64)}},
		{"many partitions of a topic with the longest name", []positions{many}, many},
	}
	forEach(t, allStores, func(t *testing.T, kind string) {
		server := serverOf(t, kind)
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				s := open(t, server)
				for _, save := range c.saves {
					must(t, s.Save(t.Context(), save))
				}
				wantPositions(t, s, c.want...)
				wantRows(t, s)
				must(t, s.Drop(t.Context()))
			})
		}
	})
}

func TestWriteChecksRanges(t *testing.T) {
	const huge = 1 << 53 // a float64 cannot tell it from the next integer
	type ranges = []store.Advance
	stored := []history.Position{position("orders", 0, 5), position("orders", 1, huge+1)}
	otherCase := next(0, 5, 8)
	otherCase.Topic = "Orders"
	cases := []struct {
		name   string
		ranges ranges
		want   []history.Position // nil when refused
	}{
		{"follows on", ranges{next(0, 5, 8)}, []history.Position{position("orders", 0, 8), stored[1]}},
		{"empty", ranges{next(0, 5, 5)}, stored},
		{"no ranges", nil, stored},
		{"a first range", ranges{first(2, 7, 9)}, append(slices.Clone(stored), position("orders", 2, 9))},
		{"an empty first range", ranges{first(2, 0, 0)}, append(slices.Clone(stored), position("orders", 2, 0))},
		{"a huge offset", ranges{next(1, huge+1, huge+3)}, []history.Position{stored[0], position("orders", 1, huge+3)}},
		{"repeats", ranges{next(0, 4, 8)}, nil},
		{"skips", ranges{next(0, 6, 8)}, nil},
		{"empty, elsewhere", ranges{next(0, 6, 6)}, nil},
		{"no position", ranges{next(2, 0, 8)}, nil},
		{"first, but there is a position", ranges{first(0, 0, 8)}, nil},
		{"a huge offset, off by one", ranges{next(1, huge, huge+3)}, nil},
		{"a topic in another case", ranges{otherCase}, nil},
		{"only the last is wrong", ranges{next(0, 5, 8), first(2, 0, 1), next(1, 0, 1)}, nil},
	}
	forEach(t, allDatabases, func(t *testing.T, kind string) {
		server := serverOf(t, kind)
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				db := open(t, server).(store.Database)
				must(t, db.Save(t.Context(), stored))
				err := db.Write(t.Context(), store.Rows{IDs: span(5, 8)}, c.ranges)
				if c.want == nil {
					if !errors.Is(err, store.ErrRangeRefused) {
						t.Errorf("got %v, want ErrRangeRefused", err)
					}
					wantPositions(t, db, stored...)
					wantRows(t, db)
				} else {
					must(t, err)
					wantPositions(t, db, c.want...)
					wantRows(t, db, span(5, 8)...)
				}
				must(t, db.Drop(t.Context()))
			})
		}
	})
}

func TestRows(t *testing.T) {
	odd := slices.Concat(span(history.Unreadable, history.Unreadable+4), span(1<<63-1, 1<<63+1), span(math.MaxUint64-1, math.MaxUint64))
	cases := []struct {
		name   string
		upsert bool
		writes [][]history.Span
		want   []history.Span
	}{
		{"none", false, [][]history.Span{nil, span(3, 3)}, nil},
		{"append keeps each copy", false,
			[][]history.Span{span(0, 4), slices.Concat(span(2, 6), span(3, 4))},
			slices.Concat(span(0, 6), span(2, 4), span(3, 4))},
		{"upsert keeps one", true, [][]history.Span{span(0, 4), slices.Concat(span(2, 6), span(5, 7))}, span(0, 7)},
		{"append of large ids", false, [][]history.Span{odd}, odd},
		{"upsert of large ids", true, [][]history.Span{odd, odd}, odd},
		{"append of several batches", false, [][]history.Span{span(0, 10_000), span(10_000, 15_001)}, span(0, 15_001)},
		{"upsert of several batches", true, [][]history.Span{span(0, 10_001), span(9000, 11_000)}, span(0, 11_000)},
	}
	forEach(t, allDatabases, func(t *testing.T, kind string) {
		server := serverOf(t, kind)
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				db := open(t, server).(store.Database)
				for _, ids := range c.writes {
					must(t, db.Write(t.Context(), store.Rows{IDs: ids, Upsert: c.upsert}, nil))
				}
				wantRows(t, db, c.want...)
				wantPositions(t, db)
				must(t, db.Drop(t.Context()))
			})
		}
	})
}

func TestDropLeavesOtherStoresAlone(t *testing.T) {
	forEach(t, allStores, func(t *testing.T, kind string) {
		server := serverOf(t, kind)
		dropped := open(t, server)
		fill(t, dropped, true)
		must(t, dropped.Drop(t.Context()))

		later := open(t, server)
		wantPositions(t, later)
		wantRows(t, later)
		fill(t, later, false)
		must(t, dropped.Drop(t.Context()))
		wantPositions(t, later, position("orders", 0, 5))
		wantRows(t, later, span(0, 5)...)
	})
}

// Two connections to one URL stand for two processes.
func TestConcurrentRuns(t *testing.T) {
	forEach(t, realStores, func(t *testing.T, kind string) {
		url := urlOf(t, kind)
		servers := []store.Server{connect(t, url), connect(t, url)}
		var workers errgroup.Group
		for worker := range 8 {
			workers.Go(func() error {
				for run := range 5 {
					if err := shortRun(t, servers[worker%2], int64(100*worker+run), 3); err != nil {
						return err
					}
				}
				return nil
			})
		}
		must(t, workers.Wait())
	})
}

// shortRun stores batches of ten records from start on, and checks that it
// reads back those alone.
func shortRun(t testing.TB, server store.Server, start int64, batches int) (err error) {
	ctx := t.Context()
	s, err := server.Open(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Drop(ctx)) }()
	db, hasRows := s.(store.Database)
	end := start
	for range batches {
		if hasRows {
			err = db.Write(ctx, store.Rows{IDs: span(history.ID(end), history.ID(end+10))}, []store.Advance{first(0, end, end+10)})
		} else {
			err = s.Save(ctx, []history.Position{position("orders", 0, end+10)})
		}
		if err != nil {
			return err
		}
		end += 10
	}
	if got, err := s.Load(ctx); err != nil || !slices.Equal(got, []history.Position{position("orders", 0, end)}) {
		return errors.Join(err, fmt.Errorf("positions %v, want %d", got, end))
	}
	if !hasRows {
		return nil
	}
	if got, err := db.Rows(ctx); err != nil || !slices.Equal(expand(got), expand(span(history.ID(start), history.ID(end)))) {
		return errors.Join(err, fmt.Errorf("rows %v, want %d to %d", got, start, end))
	}
	return nil
}
