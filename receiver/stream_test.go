package receiver_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/world"
)

func backlog(partitions, records int) string {
	return fmt.Sprintf("topics: {orders: %d}\ntraffic: [{topic: orders, records: %d}]", partitions, records)
}

// sizes counts the records of each event.
func sizes(events []history.Event) (counts []int64) {
	for _, e := range events {
		var n int64
		for _, r := range e.Ranges {
			n += r.Len()
		}
		counts = append(counts, n)
	}
	return counts
}

// The first figure is that of Spark's ReliableKafkaStreamSuite.
func TestThirtyRecordsLeaveZooKeeperAt(t *testing.T) {
	for config, want := range map[string]int64{recovers: 29, "": 30} {
		commits := run(t, backlog(1, 30), config, "").events(history.Commit, history.ZooKeeper)
		same(t, "the offset with "+config, want, commits[len(commits)-1].Positions[0].Offset)
	}
}

func TestACrashCanFallBetweenThePartitionsOfACommit(t *testing.T) {
	const work = "topics: {orders: 2}\ntraffic: [{topic: orders, records: 20, at: 6s}]"
	seen := map[int64]bool{}
	sweep(t, scenario(t, work, recovers, ""), "kill", func(_ string, r result) { seen[r.Duplicated] = true })
	for duplicated, when := range map[int64]string{20: "before", 11: "between", 2: "after"} {
		if !seen[duplicated] {
			t.Errorf("no kill %s the two writes repeated %d records: %v", when, duplicated, seen)
		}
	}
}

// holdings lists what each receiver holds just before a time.
func (r result) holdings(before time.Duration) map[string]string {
	held := map[string]string{}
	for _, e := range r.events(history.Assign, "") {
		if e.At < before {
			held[e.Actor] = ""
			for _, p := range e.Positions {
				held[e.Actor] += fmt.Sprint(p.Index)
			}
		}
	}
	return held
}

const steadyOnFive = "topics: {orders: 5}\ntraffic: [{topic: orders, records: 200, at: 50ms, over: 20s}]"

func TestReceiversShareThePartitions(t *testing.T) {
	for receivers, want := range map[int]map[string]string{
		2: {"receiver-1": "012", "receiver-2": "34"},
		6: {"receiver-1": "0", "receiver-2": "1", "receiver-3": "2", "receiver-4": "3", "receiver-5": "4"},
	} {
		for _, config := range []string{"", recovers} {
			r := run(t, steadyOnFive, config+fmt.Sprint("receivers: ", receivers), "")
			r.wantHarm(t, harm{})
			same(t, "holdings", want, r.holdings(time.Second))
		}
	}
}

func TestADeadReceiverKeepsItsPartitionsUntilItsSessionEnds(t *testing.T) {
	for _, timeout := range []time.Duration{5 * time.Second, 3 * time.Minute} {
		r := run(t, steadyOnFive, recovers+fmt.Sprint("receivers: 2, zookeeper.session.timeout.ms: ", timeout.Milliseconds()), killExecutor)
		r.wantHarm(t, harm{duplicated: r.Duplicated})
		expiry := 8500*time.Millisecond + timeout
		for _, e := range r.events(history.Resume, "") {
			if e.At > time.Second && e.At < expiry && e.Positions[0].Index <= 2 {
				t.Errorf("%s took %v at %v, before the session ended at %v", e.Actor, e.Positions, e.At, expiry)
			}
		}
		same(t, "holdings in the end", map[string]string{"receiver-1": "012", "receiver-2": "34"}, r.holdings(time.Hour))
	}
}

func TestANewPartitionIsTakenUpAtOnce(t *testing.T) {
	const work = "topics: {orders: 1}\ntraffic: [{topic: orders, partition: 1, records: 10, at: 3s}]"
	r := run(t, work, "auto.offset.reset: largest, receivers: 2", "{do: add-partitions, at: 2s, to: 2}")
	r.wantHarm(t, harm{})
	same(t, "holdings", map[string]string{"receiver-1": "0", "receiver-2": "1"}, r.holdings(3*time.Second))
}

func TestResets(t *testing.T) {
	const retention = killDriver + ", {do: delete-records, at: 15s, below: 120}" // ZooKeeper holds 80, and the log ends at 185
	tell(t, []story{
		{"smallest goes on from the log's start", commitAt8s + "auto.offset.reset: smallest", retention, harm{lost: 32, expired: 40}},
		{"largest silently skips to its end", commitAt8s + "auto.offset.reset: largest", retention, harm{lost: 97, expired: 40}},
		{"largest skips everything if nothing was committed", "auto.offset.reset: latest", killDriver, harm{lost: 137}},
		{"none fails for ever", "auto.offset.reset: none", "", harm{stalled: 200}},
	})
}

func TestABlockLostAfterPlanningFailsItsJob(t *testing.T) {
	r := run(t, steady, goOn+commitAt8s+"executors: 1", "{do: kill, target: executor, after: plan, nth: 2}")
	if len(r.events(history.Abandon, history.BlockMissing)) == 0 {
		t.Error("no block was reported missing")
	}
	same(t, "records in failed jobs", []int64{50}, sizes(r.events(history.Abandon, history.JobFailed)))
}

func TestAFullQueueMakesOneLargeBlock(t *testing.T) {
	// While the first block takes 2.1s, three fill the queue and a fourth waits for room.
	r := run(t, steady, recovers+"spark.streaming.blockQueueSize: 3", "{do: slow, on: wal, times: 1, by: 2100ms}")
	r.wantHarm(t, harm{})
	same(t, "blocks", []int64{2, 2, 2, 2, 2, 13, 1, 2}, sizes(r.events(history.Block, ""))[:8])
}

func TestRateLimits(t *testing.T) {
	const initial = "spark.streaming.backpressure.initialRate: "
	for config, want := range map[string][]int64{
		"": {1200},
		// The first batch has the blocks of 4.8s.
		"spark.streaming.receiver.maxRate: 100":                     {480, 500, 220},
		"spark.streaming.receiver.maxRate: 100, " + initial + "900": {480, 500, 220},
		"spark.streaming.receiver.maxRate: 900, " + initial + "100": {480, 500, 220},
		"spark.streaming.receiver.maxRate: 100, receivers: 2":       {960, 240},
	} {
		r := run(t, backlog(2, 1200), config, "")
		r.wantHarm(t, harm{})
		got := sizes(r.events(history.Plan, ""))
		same(t, "batches with "+config, want, got)
	}
}

func TestBackpressureSettlesAtWhatTheExecutorsCanDo(t *testing.T) {
	// Two cores at 10ms a record manage 1000 records a batch.
	for _, receivers := range []string{"1", "2"} {
		r := run(t, backlog(2, 30_000), "record.cost: 10ms, spark.streaming.backpressure.enabled: true, "+
			"spark.streaming.backpressure.initialRate: 50, receivers: "+receivers, "")
		r.wantHarm(t, harm{})
		batches := sizes(r.events(history.Plan, ""))
		if first, settled := batches[0], batches[20]; first > 500 || settled < 900 || settled > 1000 {
			t.Errorf("%s receivers: batches of %v, want them to rise from the initial rate to nearly 1000", receivers, batches)
		}
	}
}

func TestTheWALNeedsACheckpointDirectory(t *testing.T) {
	_, err := sim.Run(t.Context(), scenario(t, steady, withWAL, ""), []world.Consumer{consumer()}, sim.Options{})
	if err == nil || !strings.Contains(err.Error(), "set checkpoint to recover") {
		t.Errorf("got %v, want advice to set checkpoint", err)
	}
}

func TestALargeBlockIsReadBackFromTheWAL(t *testing.T) {
	r := run(t, backlog(2, 10_001), recovers, "{do: kill, target: executor, executor: 1, at: 1s}")
	r.wantHarm(t, harm{duplicated: 2})
	same(t, "blocks", []int64{10_001, 2}, sizes(r.events(history.Block, history.InWAL)))
}

func TestADamagedBlockIsNeverOutputAndBlocksTheRecovery(t *testing.T) {
	// The last block, 82-83, is damaged. ZooKeeper holds 83, so only 82 is gone for good.
	r := run(t, steady, recovers, killDriver+", {do: corrupt, on: wal, at: 9s}")
	same(t, "lost and phantom records", harm{lost: 1}, harm{lost: r.Lost, phantom: r.Phantom})
	same(t, "the end", history.CrashLoop, r.events(history.End, "")[0].Name)
}

func TestARunDrainsAlthoughEachTickLogsAnAllocation(t *testing.T) {
	// The quiet period ends at 40.001s, while a tick waits for the block log.
	r := run(t, steady, recovers, "{do: broker-down, at: 24801ms, for: 5s}")
	same(t, "the end", history.Drained, r.events(history.End, "")[0].Name)
}

func TestTheDriverKeepsABlockWhoseReceiverDiesAwaitingTheAnswer(t *testing.T) {
	// The block of 6.2s, 60-61, is in the WAL, and the driver is syncing its addition.
	r := run(t, steady, recovers, "{do: kill, target: executor, executor: 1, at: 6203500us}")
	r.wantHarm(t, harm{duplicated: 3})
	same(t, "the block", int64(60), r.events(history.Block, history.InWAL)[30].Ranges[0].From)
}
