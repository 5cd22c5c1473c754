package cluster_test

import (
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

const group = "readers"

func orders(partitions int, traffic ...spec.Traffic) *spec.Scenario {
	for i := range traffic {
		traffic[i].Topic = "orders"
	}
	return &spec.Scenario{Topics: map[string]int{"orders": partitions}, Traffic: traffic}
}

func at(seconds time.Duration) *time.Duration { return new(seconds * time.Second) }

func check(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}
