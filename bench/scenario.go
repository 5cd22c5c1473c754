package bench

import (
	"math"
	"runtime"
	"strconv"
	"time"

	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	topic = "bench"
	// leastBatches is how many batch intervals flowing input lasts, at least.
	leastBatches = 5
	// blockInterval is the shortest that Spark recommends.
	blockInterval = 50 * time.Millisecond
)

func (w Workload) readsBacklog() bool { return w == Throughput || w == Memory }

// traffic flows for whole intervals from the first tick, so that every part of an interval counts alike.
func (p *Plan) traffic(w Workload, interval time.Duration) spec.Traffic {
	if w.readsBacklog() {
		return spec.Traffic{Topic: topic, Records: p.Records}
	}
	over := leastBatches * interval
	if w == Latency {
		over = max(over, (p.Duration + interval - 1).Truncate(interval))
	}
	records := max(min(math.Round(float64(p.Rate)*over.Seconds()), math.MaxInt32), leastBatches)
	return spec.Traffic{Topic: topic, Records: int(records), At: &interval, Over: over}
}

// scenario is what a row plays.
func (p *Plan) scenario(w Workload, at Point) *spec.Scenario {
	traffic := p.traffic(w, at.Interval)
	traffic.Size = at.Size
	s := &spec.Scenario{Name: string(w), Seed: p.Seed, Topics: map[string]int{topic: at.Partitions}, Traffic: []spec.Traffic{traffic},
		Config: spec.Config{
			"record.cost":    "0s",
			"batch.interval": at.Interval.String(),
			"receivers":      strconv.Itoa(max(at.Receivers, 1)),
			// A task does not fetch ahead, as Kafka's consumer does, so another works while it waits.
			"executors": strconv.Itoa(2 * runtime.GOMAXPROCS(0)),
			// Timers that are meant for batches of seconds would be all that is measured.
			"spark.streaming.blockInterval": milliseconds(min(blockInterval, at.Interval)),
			"auto.commit.interval.ms":       milliseconds(at.Interval),
			"rebalance.backoff.ms":          "10",
			"session.timeout.ms":            "1",
			"zookeeper.session.timeout.ms":  "0",
		}}
	if w == Recovery {
		s.Faults = []spec.Fault{{Do: spec.Kill, Before: spec.StepOutput, Nth: 2, Down: new(time.Duration)}}
	}
	return s
}

func milliseconds(d time.Duration) string { return strconv.FormatInt(d.Milliseconds(), 10) }
