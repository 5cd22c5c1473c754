package storeurl_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
	"github.com/offsetlab/offsetlab/sim/store/storeurl"
)

var (
	realStores    = []string{"sqlite", "mysql", "redis", "zookeeper"}
	realDatabases = []string{"sqlite", "mysql", "redis"}
	allStores     = append([]string{"memory"}, realStores...)
	allDatabases  = append([]string{"memory"}, realDatabases...)
)

// urlOf skips the test when no server of that kind was given.
func urlOf(t testing.TB, kind string) string {
	t.Helper()
	if kind == "sqlite" {
		return "sqlite:" + filepath.Join(t.TempDir(), "test.db")
	}
	variable := "OFFSETLAB_TEST_" + strings.ToUpper(kind)
	url := os.Getenv(variable)
	if url == "" {
		t.Skipf("needs a server: set %s to its URL, or run start_stores from .ci/stores", variable)
	}
	return url
}

type memoryServer struct{}

func (memoryServer) Open(context.Context) (store.Store, error) { return &store.Memory{}, nil }
func (memoryServer) String() string                            { return "memory" }
func (memoryServer) Close() error                              { return nil }

func serverOf(t testing.TB, kind string) store.Server {
	t.Helper()
	if kind == "memory" {
		return memoryServer{}
	}
	return connect(t, urlOf(t, kind))
}

func connect(t testing.TB, url string) store.Server {
	t.Helper()
	server, err := storeurl.Connect(t.Context(), url)
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

func forEach(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func open(t testing.TB, server store.Server) store.Store {
	t.Helper()
	s, err := server.Open(t.Context())
	must(t, err)
	return s
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func position(topic string, index int32, offset int64) history.Position {
	return history.Position{Partition: history.Partition{Topic: topic, Index: index}, Offset: offset}
}

// next is a range of orders/index that must follow a stored position.
func next(index int32, from, until int64) store.Advance {
	return store.Advance{Range: history.Range{Partition: history.Partition{Topic: "orders", Index: index}, From: from, Until: until}}
}

// first is like next, for a partition that may have no position.
func first(index int32, from, until int64) store.Advance {
	advance := next(index, from, until)
	advance.First = true
	return advance
}

func span(from, until history.ID) []history.Span { return []history.Span{{From: from, Until: until}} }

// fill stores a position, and five rows where s can hold them.
func fill(t testing.TB, s store.Store, upsert bool) {
	t.Helper()
	if db, ok := s.(store.Database); ok {
		must(t, db.Write(t.Context(), store.Rows{IDs: span(0, 5), Upsert: upsert}, []store.Advance{first(0, 0, 5)}))
		return
	}
	must(t, s.Save(t.Context(), []history.Position{position("orders", 0, 5)}))
}

func wantPositions(t *testing.T, s store.Store, want ...history.Position) {
	t.Helper()
	got, err := s.Load(t.Context())
	must(t, err)
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("positions (-want +got):\n%s", diff)
	}
}

// wantRows ignores order, and holds for a store without rows.
func wantRows(t *testing.T, s store.Store, want ...history.Span) {
	t.Helper()
	db, ok := s.(store.Database)
	if !ok {
		return
	}
	got, err := db.Rows(t.Context())
	must(t, err)
	if want, got := expand(want), expand(got); !slices.Equal(want, got) {
		t.Errorf("rows (-want +got):\n%s", cmp.Diff(want, got))
	}
}

func expand(spans []history.Span) (ids []history.ID) {
	for _, s := range spans {
		for id := s.From; id < s.Until; id++ {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
