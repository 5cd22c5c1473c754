package microbatch

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// The figures are those that Spark's PIDRateEstimatorSuite asserts.

const testInterval = 20 * time.Millisecond

func newTestEstimator(t *testing.T, integral, minRate float64) *pidEstimator {
	t.Helper()
	e, err := newPIDEstimator(testInterval, 1, integral, 0, minRate)
	if err != nil {
		t.Fatal(err)
	}
	return &e
}

func TestEstimatorNeedsTwoGoodSamples(t *testing.T) {
	for name, c := range map[string]struct {
		end, records, processing int64
		want                     float64
	}{
		"a good one":    {10, 10, 10, 1000},
		"the same time": {0, 10, 10, 0},
		"no records":    {10, 0, 10, 0},
		"fewer":         {10, -10, 10, 0},
		"no work":       {10, 10, 0, 0},
		"less":          {10, 10, -10, 0},
	} {
		e := newTestEstimator(t, 0, 10)
		if _, ok := e.sample(0, 10, 10, 0); ok {
			t.Error("the first sample gave an estimate")
		}
		if got, ok := e.sample(c.end, c.records, c.processing, 0); got != c.want || ok != (c.want > 0) {
			t.Errorf("%s: got %v, %v; want %v", name, got, ok, c.want)
		}
	}
}

func TestEstimatorSeries(t *testing.T) {
	for name, c := range map[string]struct {
		minRate    float64
		scheduling int64
		records    func(i int64) int64
		want       func(i int64) int64
	}{
		"a backlog holds it at the minimum": {5, 100, func(int64) int64 { return 1 }, func(int64) int64 { return 5 }},
		"it follows a rising speed":         {10, 0, func(i int64) int64 { return 20 * (i + 1) }, func(i int64) int64 { return 1000 * (i + 1) }},
		"it follows a falling speed":        {10, 0, func(i int64) int64 { return 20 * (50 - i) }, func(i int64) int64 { return 1000 * (50 - i) }},
	} {
		e := newTestEstimator(t, 1, c.minRate)
		var got, want []float64
		for i := range int64(50) {
			if rate, ok := e.sample(20*i, c.records(i), 20, c.scheduling); ok {
				got = append(got, rate)
			}
			if i > 0 {
				want = append(want, float64(c.want(i)))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestEstimatorRefusesBadParameters(t *testing.T) {
	for _, p := range [][5]float64{{0, 1, 2, 3, 10}, {100, -1, 2, 3, 10}, {100, 1, -1, 3, 10}, {100, 1, 2, -1, 10}, {100, 1, 2, 3, 0}, {100, 1, 2, 3, -10}} {
		if _, err := newPIDEstimator(time.Duration(p[0])*time.Millisecond, p[1], p[2], p[3], p[4]); err == nil {
			t.Errorf("%v was accepted", p)
		}
	}
}
