package direct

import (
	"cmp"
	"math"
	"slices"
	"time"
)

// clamp cuts the log's ends down to what the rate limit allows one batch.
func (s *source) clamp(end positions) positions {
	var rate int64
	if s.config.Backpressure {
		rate = cmp.Or(s.Rate(), s.config.InitialRate)
	}
	if rate == 0 && s.config.maxRate == 0 {
		return end
	}
	until, loads := slices.Clone(end), make([]load, len(end))
	for i := range end {
		loads[i] = load{lag: max(end[i].Offset-s.current[i].Offset, 0), maxRate: s.config.maxRate}
	}
	for i, limit := range batchLimits(loads, rate, s.config.minRate, s.config.Interval) {
		if limit < loads[i].lag {
			until[i].Offset = s.current[i].Offset + limit
		}
	}
	return until
}

// A load is one partition's backlog and its own limit in records a second, or 0.
type load struct{ lag, maxRate int64 }

// batchLimits is maxMessagesPerPartition. It shares backpressure's rate, if
// there is one, among the partitions by lag. Nil means no limit.
func batchLimits(loads []load, rate, least int64, interval time.Duration) []int64 {
	var totalLag, totalRate float64
	for _, l := range loads {
		totalLag += float64(l.lag)
	}
	limits := make([]int64, len(loads))
	for i, l := range loads {
		allowed := float64(l.maxRate)
		if rate > 0 {
			share := float64(float64(l.lag) / totalLag * float64(rate))
			allowed = share
			if l.maxRate > 0 {
				allowed = min(share, float64(l.maxRate))
			}
		}
		totalRate += allowed
		seconds := float64(interval.Milliseconds()) / 1000
		limits[i] = max(int64(min(seconds*allowed, math.MaxInt64/2)), least)
	}
	if totalRate > 0 { // not so for the NaN that no lag at all gives
		return limits
	}
	return nil
}

// prorate is maxOffsetsPerTrigger: it shares limit among partitions by lag,
// and starves none.
func prorate(from, end positions, limit int64) positions {
	var total float64
	for i := range end {
		total += float64(max(end[i].Offset-from[i].Offset, 0))
	}
	until := slices.Clone(end)
	for i := range end {
		if lag := end[i].Offset - from[i].Offset; lag > 0 {
			if share := max(float64(limit)*(float64(lag)/total), 1); share < float64(lag) {
				until[i].Offset = from[i].Offset + int64(share)
			}
		}
	}
	return until
}
