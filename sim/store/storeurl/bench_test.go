package storeurl_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/store"
)

// BenchmarkShortRun opens a store, writes 12 batches, reads them and drops it.
func BenchmarkShortRun(b *testing.B) {
	for _, kind := range realStores {
		b.Run(kind, func(b *testing.B) {
			server := serverOf(b, kind)
			for b.Loop() {
				must(b, shortRun(b, server, 0, 12))
			}
		})
	}
}

// BenchmarkMillionRows writes them in one transaction, reads them and drops them.
func BenchmarkMillionRows(b *testing.B) {
	const count = 1_000_000
	ids := span(history.NewID(1, 0), history.NewID(1, count))
	for _, kind := range realDatabases {
		for _, sink := range []string{"append", "upsert"} {
			b.Run(kind+"/"+sink, func(b *testing.B) {
				server := serverOf(b, kind)
				for b.Loop() {
					db := open(b, server).(store.Database)
					must(b, db.Write(b.Context(), store.Rows{IDs: ids, Upsert: sink == "upsert"}, []store.Advance{first(0, 0, count)}))
					got, err := db.Rows(b.Context())
					if must(b, err); len(got) != 1 || got[0] != ids[0] {
						b.Fatalf("read %d spans, want %v", len(got), ids)
					}
					must(b, db.Drop(b.Context()))
				}
			})
		}
	}
}
