package storeurl_test

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
)

func TestCloseLeavesOnlyTheUsersData(t *testing.T) {
	forEach(t, realStores, func(t *testing.T, kind string) {
		site := siteOf(t, kind)
		before := site.contents()
		server := connect(t, site.url)
		dropped, forgotten := open(t, server), open(t, server)
		fill(t, dropped, false)
		fill(t, forgotten, true)
		if slices.Equal(before, site.contents()) {
			t.Fatal("nothing reached the server")
		}
		must(t, dropped.Drop(t.Context()))
		must(t, server.Close())

		must(t, forgotten.Drop(t.Context()))
		if _, err := server.Open(t.Context()); err == nil {
			t.Error("Open worked after Close")
		}
		if forgotten.Save(t.Context(), []history.Position{position("orders", 0, 1)}) == nil {
			t.Error("Save worked after Close")
		}
		if diff := cmp.Diff(before, site.contents()); diff != "" {
			t.Errorf("the server changed (-before +after):\n%s", diff)
		}
	})
}

func TestDropWorksAfterCancel(t *testing.T) {
	forEach(t, realStores, func(t *testing.T, kind string) {
		site := siteOf(t, kind)
		server := connect(t, site.url)
		before := site.contents()
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		s, err := server.Open(ctx)
		must(t, err)
		fill(t, s, false)

		cancel()
		if err := s.Save(ctx, nil); !errors.Is(err, context.Canceled) {
			t.Errorf("Save gave %v, want context.Canceled", err)
		}
		must(t, s.Drop(ctx))
		if s.Save(t.Context(), []history.Position{position("orders", 0, 1)}) == nil {
			t.Error("Save worked after Drop")
		}
		if diff := cmp.Diff(before, site.contents()); diff != "" {
			t.Errorf("the server changed (-before +after):\n%s", diff)
		}
	})
}

func TestZooKeeperUsesKafkasLayout(t *testing.T) {
	site := siteOf(t, "zookeeper")
	s := open(t, connect(t, site.url))
	if _, ok := s.(store.Database); ok {
		t.Error("ZooKeeper claims to hold rows")
	}
	fill(t, s, false)
	want := regexp.MustCompile(`^/offsetlab_\w+/consumers/offsetlab/offsets/orders/0 = 5$`)
	if nodes := site.contents(); !slices.ContainsFunc(nodes, want.MatchString) {
		t.Errorf("no node matches %v in %q", want, nodes)
	}
}

func TestRedisEvictionIsAnErrorNotALoss(t *testing.T) {
	for _, upsert := range []bool{false, true} {
		site, client := redisSite(t, parse(t, urlOf(t, "redis")))
		before := site.contents()
		db := open(t, connect(t, site.url)).(store.Database)
		fill(t, db, upsert)
		for _, key := range site.contents() {
			if !slices.Contains(before, key) {
				must(t, client.Del(t.Context(), key).Err())
			}
		}
		_, loadErr := db.Load(t.Context())
		_, rowsErr := db.Rows(t.Context())
		writeErr := db.Write(t.Context(), store.Rows{Upsert: upsert}, []store.Advance{next(0, 5, 6)})
		for _, err := range []error{loadErr, rowsErr, writeErr} {
			if err == nil || !strings.Contains(err.Error(), "has lost data") {
				t.Errorf("upsert %v: got %v, want an error about lost data", upsert, err)
			}
		}
	}
}
