package receiver

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// The first two rows are the figures of Spark's RateLimiterSuite.
func TestCapRate(t *testing.T) {
	for _, c := range []struct{ wanted, most, want int64 }{
		{105, 110, 105},
		{105, 100, 100},
		{105, 0, 105},
		{0, 100, 100},
		{0, 0, 0},
	} {
		if got := capRate(c.wanted, c.most); got != c.want {
			t.Errorf("capRate(%d, %d) = %d, want %d", c.wanted, c.most, got, c.want)
		}
	}
}

func TestLimiterSavesUpOneSecond(t *testing.T) {
	var l limiter
	var got []int
	for _, now := range []time.Duration{0, 0, 9 * time.Millisecond, 10 * time.Millisecond, 500 * time.Millisecond, time.Hour} {
		got = append(got, l.take(now, 100, 1000))
	}
	if diff := cmp.Diff([]int{1, 0, 0, 1, 49, 101}, got); diff != "" {
		t.Errorf("records let through (-want +got):\n%s", diff)
	}
}

func TestWakingInChunksKeepsTheRate(t *testing.T) {
	for _, rate := range []int64{1, 7, 1000, 3_000_001} {
		var l limiter
		var now time.Duration
		for left := int(10*rate) + 1; ; now = l.wake(rate, left, time.Hour) {
			if left -= l.take(now, rate, left); left == 0 {
				break
			}
		}
		if got := now.Round(time.Microsecond); got != 10*time.Second {
			t.Errorf("at %d a second, ten seconds' worth took %v", rate, got)
		}
	}
}
