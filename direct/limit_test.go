package direct

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/world"
)

// The figures are those that Spark's DirectKafkaStreamSuite asserts.
func TestBatchLimits(t *testing.T) {
	for name, c := range map[string]struct {
		interval    time.Duration
		rate, least int64
		loads       []load
		want        []int64
	}{
		"no backpressure":      {100, 0, 1, []load{{50, 100}, {50, 100}}, []int64{10, 10}},
		"no lag":               {100, 100, 1, []load{{0, 100}, {0, 100}}, nil},
		"own maximum":          {100, 1000, 1, []load{{1000, 50}, {1000, 100}}, []int64{5, 10}},
		"initial rate":         {500, 500, 1, []load{{1000, 1000}}, []int64{250}},
		"capped initial rate":  {500, 1000, 1, []load{{1000, 300}}, []int64{150}},
		"least records":        {60000, 1, 5, []load{{0, 100}, {100, 100}, {200, 100}, {300, 100}}, []int64{5, 10, 20, 30}},
		"neither kind of rate": {100, 0, 1, []load{{50, 0}}, nil},
	} {
		if diff := cmp.Diff(c.want, batchLimits(c.loads, c.rate, c.least, c.interval*time.Millisecond)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func at(offsets ...int64) (ps positions) {
	for i, offset := range offsets {
		ps = append(ps, world.Position{Partition: world.Partition{Topic: "t", Index: int32(i)}, Offset: offset})
	}
	return ps
}

func TestProrateStarvesNoPartition(t *testing.T) {
	if diff := cmp.Diff(at(19, 1, 7), prorate(at(10, 0, 7), at(1010, 5, 7), 10)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
