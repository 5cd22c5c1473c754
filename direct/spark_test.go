package direct_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/history"
)

// plans lists a one-partition run's batches that had records, as "tick: from-until".
func plans(h *history.History) (batches []string) {
	for _, e := range h.Events {
		if e.Kind == history.Plan {
			batches = append(batches, fmt.Sprintf("%v: %d-%d", e.Since, e.Ranges[0].From, e.Ranges[0].Until))
		}
	}
	return batches
}

func firstFailure(h *history.History) string {
	for _, e := range h.Events {
		if e.Kind == history.Note && e.Name == history.JobFailed || e.Kind == history.Exit && e.Name == history.Failed {
			return e.Detail
		}
	}
	return ""
}

const tolerant = "spark.streaming.kafka.allowNonConsecutiveOffsets: true"

// Each case is a behaviour of Spark 3.1.2, down to the ranges of its batches.
func TestSparkBehaviours(t *testing.T) {
	for _, test := range []struct {
		name, consumer, traffic, config, faults string
		// expect is a scenario's expectation, and failure is part of the first error.
		expect, failure string
		plans           []string
	}{
		{
			name: "later batches commit past a failed job", consumer: "direct-manual",
			traffic: "{records: 60}", config: "on.failure: continue, spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: fail, on: sink, before: output, nth: 2, times: 4}",
			expect: "lost: 20", failure: "the batch of 10s failed",
			plans: []string{"5s: 0-20", "10s: 20-40", "15s: 40-60"},
		},
		{
			name: "a failed batch that was overtaken comes back with fresh ranges", consumer: "direct-checkpoint",
			traffic: "{records: 140}", config: "on.failure: continue, spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: fail, on: sink, before: output, nth: 2, times: 4}, {do: kill, at: 32s, down: 1s}",
			expect: "lost: 20, duplicated: 20", failure: "the batch of 10s failed",
			plans: []string{"5s: 0-20", "10s: 20-40", "15s: 40-60", "20s: 60-80", "25s: 80-100", "30s: 100-120", "10s: 120-140", "30s: 100-120"},
		},
		{
			name: "a graceful stop fires two more ticks, and recovery reruns the last", consumer: "direct-checkpoint",
			traffic: "{records: 80}", config: "spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: stop, at: 7s}", expect: "lost: 0, duplicated: 20",
			plans: []string{"5s: 0-20", "10s: 20-40", "15s: 40-60", "15s: 40-60", "20s: 60-80"},
		},
		{
			name: "the first missed tick takes the whole backlog", consumer: "direct-checkpoint",
			traffic: "{records: 10}, {records: 50, at: 8s, over: 10s}",
			faults:  "{do: kill, at: 7s, down: 15s}", expect: "lost: 0, duplicated: 10",
			plans: []string{"5s: 0-10", "5s: 0-10", "10s: 10-60"},
		},
		{
			name: "a rate limit spreads the backlog over the missed ticks", consumer: "direct-checkpoint",
			traffic: "{records: 10}, {records: 50, at: 8s, over: 10s}", config: "spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: kill, at: 7s, down: 15s}", expect: "lost: 0, duplicated: 10",
			plans: []string{"5s: 0-10", "5s: 0-10", "10s: 10-30", "15s: 30-50", "20s: 50-60"},
		},
		{
			name: "a batch that missed its checkpoint is planned again, larger", consumer: "direct-checkpoint",
			traffic: "{records: 10, at: 6s}, {records: 10, at: 12s}",
			faults:  "{do: slow, on: checkpoint, at: 9s, for: 5s}, {do: kill, at: 11s}", expect: "lost: 0, duplicated: 10",
			plans: []string{"10s: 0-10", "10s: 0-20"},
		},
		{
			name: "a checkpoint wins over given offsets and the group's commit", consumer: "direct-checkpoint",
			traffic: "{records: 100}", config: "enable.auto.commit: true, start.offsets: {orders: {0: 40}}, spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: kill, at: 12s}", expect: "lost: 0, duplicated: 20",
			plans: []string{"5s: 40-60", "10s: 60-80", "10s: 60-80", "15s: 80-100"},
		},
		{
			name: "given offsets win over the group's commit", consumer: "direct-manual",
			traffic: "{records: 10}", config: "start.offsets: {orders: {0: 4}}",
			faults: "{do: kill, at: 17s}", expect: "lost: 0, duplicated: 6",
			plans: []string{"5s: 4-10", "30s: 4-10"},
		},
		{
			name: "with no position, reset none fails", consumer: "direct-manual",
			traffic: "{records: 10}", config: "auto.offset.reset: none",
			expect: "stalled: 10", failure: "NoOffsetForPartitionException",
		},
		{
			name: "auto-commit that keeps up replays the newest batch", consumer: "direct-auto",
			traffic: "{records: 10}, {records: 10, at: 6s}",
			faults:  "{do: kill, at: 12s}", expect: "lost: 0, duplicated: 10",
			plans: []string{"5s: 0-10", "10s: 10-20", "25s: 10-20"},
		},
		{
			name: "auto-commit commits the end of the log, whatever the rate limit", consumer: "direct-auto",
			traffic: "{records: 1000}", config: "spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: kill, at: 17s}", expect: "lost: 940, duplicated: 0",
			plans: []string{"5s: 0-20", "10s: 20-40", "15s: 40-60"},
		},
		{
			name: "a graceful stop leaves commitAsync's last batch unsent", consumer: "direct-manual",
			traffic: "{records: 60}", config: "spark.streaming.kafka.maxRatePerPartition: 4",
			faults: "{do: stop, at: 7s, down: 1s}", expect: "lost: 0, duplicated: 20",
			plans: []string{"5s: 0-20", "10s: 20-40", "15s: 40-60", "20s: 40-60"},
		},
		{
			name: "a new driver waits out the dead one's session", consumer: "direct-store",
			traffic: "{records: 10}, {records: 40, at: 12500ms, over: 40s}", config: "session.timeout.ms: 45000",
			faults: "{do: kill, at: 7s, down: 1s}", expect: "verdict: clean",
			plans: []string{"5s: 0-10", "10s: 10-50"},
		},
		{
			name: "a position below the log fails every start, even with earliest", consumer: "direct-manual",
			traffic: "{records: 10}, {records: 10, at: 15s}",
			faults:  "{do: kill, at: 12s}, {do: delete-records, at: 20s, below: 14}",
			expect:  "expired: 4, stalled: 6", failure: "offset out of range",
			plans: []string{"5s: 0-10", "25s: 10-20", "40s: 10-20", "55s: 10-20", "1m10s: 10-20"},
		},
		{
			name: "a position above the log fails planning", consumer: "direct-manual",
			traffic: "{records: 10, at: 1s}", config: "start.offsets: {orders: {0: 50}}",
			expect: "stalled: 10", failure: "numRecords must not be negative",
		},
		{
			name: "a gap fails the task", consumer: "direct-auto",
			traffic: "{records: 5, transaction: commit}, {records: 5}",
			expect:  "lost: 5, duplicated: 5", failure: "offset 6, not 5",
			plans: []string{"5s: 0-11"},
		},
		{
			name: "with gaps allowed, a final marker fails planning until a record follows", consumer: "direct-store",
			traffic: "{records: 5, transaction: commit}, {records: 1, at: 32s}", config: tolerant + ", spark.streaming.kafka.consumer.poll.ms: 1000",
			expect: "verdict: clean", failure: "planning the batch of 5s: got no record",
			plans: []string{"35s: 0-7"},
		},
		{
			name: "with gaps allowed, a range that is all gap emits a later record", consumer: "direct-store",
			traffic: "{records: 5, transaction: abort}, {records: 3}",
			config:  tolerant + ", isolation.level: read_committed, spark.streaming.kafka.maxRatePerPartition: 1",
			expect:  "lost: 0, duplicated: 1, phantom: 0",
			plans:   []string{"5s: 0-5", "10s: 5-9"},
		},
		{
			name: "a query reruns an uncommitted batch with the same ranges", consumer: "structured",
			traffic: "{records: 10}, {records: 10, at: 8s}",
			faults:  "{do: kill, after: output}", expect: "lost: 0, duplicated: 10",
			plans: []string{"5s: 0-10", "20s: 0-10", "25s: 10-20"},
		},
		{
			name: "a query stores its start offsets first, so latest skips nothing", consumer: "structured",
			traffic: "{records: 10, at: 1s}", config: "startingOffsets: latest",
			faults: "{do: kill, at: 2s}", expect: "verdict: clean",
			plans: []string{"15s: 0-10"},
		},
		{
			name: "failOnDataLoss fails on expired offsets", consumer: "structured",
			traffic: "{records: 10, at: 1s}", faults: "{do: delete-records, at: 2s, below: 4}",
			expect: "expired: 4, stalled: 6", failure: "offset out of range",
			plans: []string{"5s: 0-10", "20s: 0-10", "35s: 0-10", "50s: 0-10"},
		},
		{
			name: "without failOnDataLoss they are skipped", consumer: "structured",
			traffic: "{records: 10, at: 1s}", config: "failOnDataLoss: false", faults: "{do: delete-records, at: 2s, below: 4}",
			expect: "expired: 4, stalled: 0, lost: 0",
			plans:  []string{"5s: 0-10"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			r := playSuite(t, fmt.Sprintf("topics: {orders: 1}\nconsumers: [%s]\ntraffic: [%s]\nconfig: {%s}\nfaults: [%s]\nexpect: {%[1]s: {%[5]s}}",
				test.consumer, test.traffic, test.config, test.faults, test.expect))
			if !r.OK() {
				t.Errorf("%v:\n%s", r.Notes, r.Unmet)
			}
			if diff := cmp.Diff(test.plans, plans(r.History)); diff != "" {
				t.Errorf("batches (-want +got):\n%s", diff)
			}
			if got := firstFailure(r.History); !strings.Contains(got, test.failure) || test.failure == "" && got != "" {
				t.Errorf("first failure %q, want %q", got, test.failure)
			}
		})
	}
}

func TestAllowingGapsReadsEverythingTwice(t *testing.T) {
	const job = "topics: {orders: 2}\ntraffic: [{records: 30}]\nconsumers: [direct-store]\n"
	strict, allowing := playSuite(t, job), playSuite(t, job+"config: {"+tolerant+"}")
	if strict.Cost.Reread != 0 || allowing.Cost.Reread != 30 {
		t.Errorf("read again: %d and %d, want 0 and 30", strict.Cost.Reread, allowing.Cost.Reread)
	}
}
