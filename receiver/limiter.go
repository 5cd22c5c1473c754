package receiver

import "time"

const (
	// burst is how much unused time a limiter saves up, as Guava's does.
	burst = time.Second
	// fastest is a record a nanosecond. A higher rate is no limit.
	fastest = int64(time.Second)
)

// capRate returns the lower of two rates, of which 0 is no limit.
func capRate(wanted, most int64) int64 {
	if wanted == 0 || most == 0 {
		return max(wanted, most)
	}
	return min(wanted, most)
}

// A limiter spaces records evenly. Spark blocks on each record; this hands out
// all that have fallen due at once.
type limiter struct {
	next time.Duration // when the next record falls due
}

// take returns how many of want records may pass now.
func (l *limiter) take(now time.Duration, rate int64, want int) int {
	if rate == 0 || rate > fastest {
		l.next = now
		return want
	}
	l.next = max(l.next, now-burst)
	if l.next > now {
		return 0
	}
	n := int(min(int64(now-l.next)*rate/int64(time.Second)+1, int64(want)))
	l.next += spacing(n, rate)
	return n
}

// wake returns when to call take again: once want records are due, or else at
// latest if any is due by then, and always before saved time would be dropped.
func (l *limiter) wake(rate int64, want int, latest time.Duration) time.Duration {
	return max(l.next, min(l.next+spacing(want-1, rate), l.next+burst/2, latest))
}

// spacing is the time that n records take, rounded up.
func spacing(n int, rate int64) time.Duration {
	return time.Duration((int64(n)*int64(time.Second) + rate - 1) / rate)
}
