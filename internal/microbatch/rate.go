package microbatch

import (
	"errors"
	"time"
)

// pidEstimator is Spark's PIDRateEstimator: it proposes the rate, in records
// a second, at which batches would just keep up.
type pidEstimator struct {
	interval                        float64 // ms
	proportional, integral, derived float64
	minRate                         float64

	lastTime  int64 // -1 before the first sample
	lastRate  float64
	lastError float64
}

func newPIDEstimator(interval time.Duration, proportional, integral, derived, minRate float64) (pidEstimator, error) {
	switch {
	case interval <= 0:
		return pidEstimator{}, errors.New("the batch interval must be above 0")
	case proportional < 0 || integral < 0 || derived < 0:
		return pidEstimator{}, errors.New("the gains must not be negative")
	case minRate <= 0:
		return pidEstimator{}, errors.New("the minimum rate must be above 0")
	}
	return pidEstimator{
		interval:     float64(interval.Milliseconds()),
		proportional: proportional, integral: integral, derived: derived, minRate: minRate,
		lastTime: -1,
	}, nil
}

// sample takes a finished batch, with its times in ms. The first gives no estimate.
func (e *pidEstimator) sample(end, records, processing, scheduling int64) (rate float64, ok bool) {
	if end <= e.lastTime || records <= 0 || processing <= 0 {
		return 0, false
	}
	speed := float64(records) / float64(processing) * 1000
	if e.lastTime < 0 {
		e.lastTime, e.lastRate = end, speed
		return 0, false
	}
	// The conversions forbid fused multiply-adds, which would make a
	// history depend on the processor.
	current := e.lastRate - float64(speed)
	backlog := float64(scheduling) * speed / e.interval
	trend := (current - e.lastError) / (float64(end-e.lastTime) / 1000)
	rate = e.lastRate - float64(e.proportional*current) - float64(e.integral*backlog) - float64(e.derived*trend)
	e.lastTime, e.lastRate, e.lastError = end, max(rate, e.minRate), current
	return e.lastRate, true
}
