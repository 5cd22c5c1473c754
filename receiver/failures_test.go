package receiver_test

import (
	"testing"

	"github.com/offsetlab/offsetlab/sim/check"
)

// Each case has the traffic of steady, so its numbers can be worked out by hand.
type story struct {
	name, config, faults string
	want                 harm
}

func tell(t *testing.T, stories []story) {
	t.Helper()
	for _, s := range stories {
		t.Run(s.name, func(t *testing.T) {
			run(t, steady, s.config, s.faults).wantHarm(t, s.want)
		})
	}
}

// At 8.5s, records 0-47 are output, 0-83 are in stored blocks, and 84 is in the buffer.
const (
	killDriver   = "{do: kill, at: 8500ms}"
	killExecutor = "{do: kill, target: executor, executor: 1, at: 8500ms}"
	stop         = "{do: stop, at: 8500ms}"
	powerLoss    = "{do: power-loss, at: 8500ms}"
	failBatch    = "{do: fail, on: sink, at: 9s, for: 2s}" // the batch of 10s: 48-97

	commitAt8s = "auto.commit.interval.ms: 2000, " // ZooKeeper holds 80
	goOn       = "on.failure: continue, "
	noBatching = "spark.streaming.driver.writeAheadLog.allowBatching: false, "
	closeEach  = "spark.streaming.receiver.writeAheadLog.closeFileAfterWrite: true, " +
		"spark.streaming.driver.writeAheadLog.closeFileAfterWrite: true"
)

func TestWithoutTheWAL(t *testing.T) {
	tell(t, []story{
		{"no fault", "", "", harm{}},
		{"a driver crash repeats what was output and not committed", "", killDriver, harm{duplicated: 48}},
		{"a driver crash loses what was committed and not output", commitAt8s, killDriver, harm{lost: 32}},
		{"a checkpoint does not save blocks that were only in memory", commitAt8s + "checkpoint: recover", killDriver, harm{lost: 32}},
		{"auto-commit off repeats everything", commitAt8s + "auto.commit.enable: false", killDriver, harm{duplicated: 48}},
		{"an executor crash repeats what its replicas kept", commitAt8s, killExecutor, harm{duplicated: 4}},
		{"an executor crash loses the committed buffer", "auto.commit.interval.ms: 8475", killExecutor, harm{lost: 1}},
		{"blocks with no copy left are dropped at planning", commitAt8s + "executors: 1", killExecutor, harm{lost: 32}},
		{"a graceful stop is clean", "", stop, harm{}},
		{"a graceful stop with a checkpoint directory never batches the last blocks", "checkpoint: write", stop, harm{lost: 37}},
		{"unless the block log does not batch", noBatching + "checkpoint: write", stop, harm{}},
		{"a failed job is lost if the stream goes on", goOn, failBatch, harm{lost: 50}},
	})
}

func TestWithTheWALAndRecovery(t *testing.T) {
	tell(t, []story{
		{"no fault", recovers, "", harm{}},
		{"an executor crash repeats the last committed record", recovers, killExecutor, harm{duplicated: 1}},
		{"a driver crash also repeats the last batch", recovers, killDriver, harm{duplicated: 49}},
		{"a graceful stop leaves the final block uncommitted", recovers, stop, harm{duplicated: 2}},
		{"a failed job is lost if the stream goes on", recovers + goOn, failBatch, harm{lost: 50}},
		{"a failed job is rerun after a restart", recovers, failBatch, harm{duplicated: 3}},
		{"before the report, logged bytes are orphans", recovers, "{do: kill, after: wal, nth: 30}", harm{duplicated: 49}},
		{"before the commit, a block is recovered and redelivered", recovers, "{do: kill, after: block, nth: 30}", harm{duplicated: 51}},
		{"before the first checkpoint, no log is read", recovers, "{do: kill, at: 3100ms}", harm{lost: 29}},
		{"a dropped checkpoint leaves the log unread", recovers, killDriver + ", {do: drop-checkpoint, at: 9s}", harm{lost: 35}},
		{"a later recovery replays what a fresh start left", recovers, "{do: kill, at: 3100ms}, {do: kill, at: 27s}", harm{duplicated: 3}},
		{"failed commits are only logged", recovers, "{do: fail, on: commit, at: 1s, for: 3s}", harm{}},
	})
}

func TestWithTheWALButNoRecovery(t *testing.T) {
	tell(t, []story{
		{"an executor crash falls back to the WAL", writesOnly, killExecutor, harm{duplicated: 1}},
		{"a driver crash loses the logged blocks", writesOnly, killDriver, harm{lost: 35}},
		{"a driver crash when idle repeats a record", writesOnly, "{do: kill, at: 27s}", harm{duplicated: 1}},
		{"a graceful stop loses them too", writesOnly, stop, harm{lost: 35}},
		{"a graceful stop when idle repeats a record", writesOnly, "{do: stop, at: 27s}", harm{duplicated: 1}},
		{"a failed job is lost if the stream goes on", writesOnly + goOn, failBatch, harm{lost: 50}},
	})
}

func TestSyncModes(t *testing.T) {
	tell(t, []story{
		{"always survives a power loss", recovers, powerLoss, harm{duplicated: 49}},
		{"never survives a kill", recovers + "wal.sync: never", killDriver, harm{duplicated: 49}},
		{"on-close loses to a kill", recovers + "wal.sync: on-close", killDriver, harm{lost: 35}},
		{"on-close survives a graceful stop", recovers + "wal.sync: on-close", stop, harm{duplicated: 2}},
		{"on-close is safe if each write closes", recovers + "wal.sync: on-close, " + closeEach, killDriver, harm{duplicated: 49}},
	})
	if got := run(t, steady, recovers+"wal.sync: never", powerLoss); got.Lost == 0 {
		t.Errorf("never lost nothing to a power loss: %+v", got.Counts)
	}
}

func TestFailedWrites(t *testing.T) {
	tell(t, []story{
		{"four attempts of three writes each outlast 11 errors", recovers, "{do: fail, on: wal, at: 6100ms, times: 11}", harm{}},
		{"12 errors stop the receiver, and Kafka redelivers", recovers, "{do: fail, on: wal, at: 6100ms, times: 12}", harm{duplicated: 1}},
		{"blocks wait for the next tick if their allocation fails", recovers, "{do: fail, on: wal, before: plan, nth: 5, times: 3}", harm{}},
		{"without the WAL, a block that the driver refuses is lost", "checkpoint: write", "{do: fail, on: wal, at: 6100ms, times: 3}", harm{lost: 2}},
	})
}

// The new partitions move orders/2 from receiver-2 to receiver-1 at 8.1s.
func TestABlockIsCommittedAfterItsPartitionHasMoved(t *testing.T) {
	const (
		work = `
topics: {orders: 3}
traffic: [{topic: orders, partition: 2, records: 200, at: 50ms, over: 20s}]`
		grow = "{do: add-partitions, topic: orders, to: 6, at: 8100ms}"
	)
	for _, c := range []struct {
		name, config, faults string
		want                 []string
	}{
		{"no rebalance", recovers, "", nil},
		{"auto-commit comes before the release", commitAt8s, grow, nil},
		{"record 80 is still in the buffer", recovers, grow, []string{"receiver-2 wrote offset 80 to ZooKeeper while it did not hold the partition"}},
	} {
		var got []string
		for _, f := range run(t, work, "receivers: 2, "+c.config, c.faults).Findings {
			if f.Kind == check.NonOwner {
				got = append(got, f.Detail)
			}
		}
		same(t, c.name, c.want, got)
	}
}

// The first block takes three fetches, so it is serialized and logged in pieces.
func TestALargeBlock(t *testing.T) {
	const work = `
topics: {orders: 1}
traffic: [{topic: orders, records: 250, size: 10000, at: 6s}]`
	for _, s := range []story{
		{"is read from memory", "", "", harm{}},
		{"is read from the WAL", recovers, powerLoss, harm{duplicated: 1}},
		{"is read from a WAL that was held until it closed", recovers + "wal.sync: on-close, " + closeEach, killDriver, harm{duplicated: 1}},
		{"has one checksum for all its pieces", recovers + goOn, killDriver + ", {do: corrupt, at: 9s, on: wal}", harm{lost: 249}},
	} {
		t.Run(s.name, func(t *testing.T) { run(t, work, s.config, s.faults).wantHarm(t, s.want) })
	}
}
