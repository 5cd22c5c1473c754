package scenarios_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// A causeTest is a run on one partition. It wants each cause's mechanism and text, in turn.
type causeTest struct {
	consumer, traffic, config, faults string
	want                              []string
}

func wantCauses(t *testing.T, tests []causeTest) {
	t.Helper()
	for _, test := range tests {
		t.Run(test.consumer+" "+test.faults, func(t *testing.T) {
			s, err := spec.Parse("causes.yaml", fmt.Appendf(nil, "topics: {orders: 1}\ntraffic: [%s]\nconfig: {%s}\nfaults: [%s]", test.traffic, test.config, test.faults))
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, cause := range runCore(t, s, sim.Options{Consumers: []string{test.consumer}})[0].Causes {
				got = append(got, cause.Mechanism, cause.Text)
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// In each of these runs a nearby event offers a cause that is not the true one.
func TestCausesWhereFaultsOverlap(t *testing.T) {
	wantCauses(t, []causeTest{
		{"receiver", "{records: 1, at: 6s}", "", "{do: kill, at: 9s}, {do: kill, at: 44s}", []string{
			check.ResetToEarliest, "orders/0 0 duplicated: no offset was stored; the driver was killed at 44s and resumed at the earliest offset, 0, although output had reached 1",
		}},
		{"receiver", "{records: 1, at: 41s}", "", "{do: add-partitions, at: 43s, to: 2}, {do: kill, at: 44s}", []string{
			check.CommitBeforeOutput, "orders/0 0 lost: ZooKeeper held offset 1 from 43s, before any output; the driver was killed at 44s",
		}},
		{"receiver", "{records: 1, at: 1s}, {records: 1, at: 11s}", "", "{do: slow, at: 2s, on: sink, for: 10s}, {do: cut-network, at: 4s, for: 14s}, {do: recreate-topic, at: 6s}", []string{
			check.StalePosition, "orders/0 0 lost: the topic was recreated at 6s and began again at 0, but the consumer carried on from its old offset; ZooKeeper held offset 1 from 60s",
		}},
		{"receiver-wal", "{records: 2, at: 1s}, {records: 1, at: 6s}", "", "{do: recreate-topic, at: 5500ms}, {do: fail, on: wal, at: 6s, for: 1s}", []string{
			check.StalePosition, "orders/0 0 lost: the topic was recreated at 5.5s and began again at 0, but ZooKeeper still held offset 1",
		}},
		{"receiver-wal", "{records: 1, at: 6s}", "", "{do: kill, at: 6203500us}", []string{
			check.WALAndRedelivery, "orders/0 0 duplicated: it was in the WAL, but no offset was stored; the driver was killed at 6.204s and resumed at 0, so it was output from the WAL and again from Kafka",
		}},
		{"direct-auto", "{records: 1, at: 1s}", "", "{do: fail, on: fetch, times: 4}, {do: expire-offsets, at: 37s}", []string{
			check.JobFailed, "orders/0 0 lost: the job that held it failed at 5s (fetch: injected error) and was not run again; Kafka held offset 1 from 5s",
		}},
		{"direct-auto", "{records: 1, at: 1s}", "", "{do: fail, on: fetch, times: 4}, {do: expire-offsets, at: 36s}, {do: recreate-topic, at: 37s}", []string{
			check.JobFailed, "orders/0 0 of the old topic lost: the job that held it failed at 5s (fetch: injected error) and was not run again; Kafka held offset 1 from 5s",
		}},
	})
}

// After a recreate an offset stands for two records, and a receiver can hold both.
func TestCausesAcrossARecreatedTopic(t *testing.T) {
	wantCauses(t, []causeTest{
		{"receiver", "{records: 2, at: 1050ms}, {records: 1, at: 2s}", "", "{do: recreate-topic, at: 1100ms}, {do: kill, at: 7s}", []string{
			check.ResetToEarliest, "orders/0 0 duplicated: no offset was stored; the driver was killed at 7s and resumed at the earliest offset, 0, although output had reached 1",
		}},
		{"receiver", "{records: 2, at: 1s}", "checkpoint: write", "{do: stop, at: 2s}, {do: recreate-topic, at: 30s}", []string{
			check.NeverBatched, "orders/0 0-1 of the old topic lost: they were received, but given up at 60.002s without reaching a batch (the driver stopped before it gave their blocks to a batch); ZooKeeper held offset 2 from 2s",
		}},
		{"receiver", "{records: 1, at: 1s}", "", "{do: kill, at: 6s}, {do: recreate-topic, at: 16100ms}", []string{
			check.ResetToEarliest, "orders/0 0 of the old topic duplicated: no offset was stored; the driver was killed at 6s and resumed at the earliest offset, 0, although output had reached 1",
		}},
		{"receiver", "{records: 3, at: 1s}, {records: 1, at: 3s}, {records: 1, at: 6s}", "auto.offset.reset: latest, checkpoint: recover, record.cost: 1s", "{do: recreate-topic, at: 2s}, {do: kill, after: checkpoint}", []string{
			check.BlockMissing, "orders/0 0 lost: the driver was killed at 5.002s, and no copy of it was left for the batch that ran at 15.002s; ZooKeeper held offset 2 from 75.002s",
			check.ResetToLatest, "orders/0 1 lost: no offset was stored; the driver was killed at 5.002s and resumed at the latest offset, 2",
			check.TopicRecreated, "orders/0 0-2 of the old topic expired: the topic was deleted and created again at 2s, before any output",
		}},
		{"receiver", "{records: 5, at: 1s}, {records: 2, at: 7s}", "auto.offset.reset: latest", "{do: cut-network, at: 5500ms, for: 3s}, {do: recreate-topic, at: 6s}", []string{
			check.OutOfRangeLatest, "orders/0 0-1 lost: reading had reached offset 5, but the log ended at 2; at 8.5s receiver-1 began to read from the latest offset, 2",
		}},
		{"receiver", "{records: 5, at: 1s}, {records: 2, at: 4s}, {records: 2, at: 8s}", "auto.commit.interval.ms: 3500", "{do: recreate-topic, at: 3600ms}, {do: kill, after: output, nth: 2}", []string{
			check.OutputBeforeCommit, "orders/0 2-3 duplicated: ZooKeeper held offset 2 from 7s; the driver was killed at 10.002s and resumed at 2, although output had reached 4",
		}},
		{"receiver-wal", "{records: 3, at: 1s}, {records: 4, at: 3s}", "", "{do: recreate-topic, at: 1100ms}, {do: kill, at: 2s, target: executor}", []string{
			check.StalePosition, "orders/0 0-1 lost: the topic was recreated at 1.1s and began again at 0, but an offset of the old topic was stored afterwards; ZooKeeper held offset 2 from 1.204s",
		}},
		{"receiver-wal", "{records: 2, at: 1s}, {records: 2, at: 7s}", "", "{do: cut-network, at: 5500ms, for: 3s}, {do: recreate-topic, at: 6s}", []string{
			check.StalePosition, "orders/0 0 lost: the topic was recreated at 6s and began again at 0, but ZooKeeper still held offset 1",
			check.StalePosition, "orders/0 1 stalled: the topic was recreated at 6s and began again at 0, but the consumer went on waiting at its old offset; ZooKeeper holds offset 1",
		}},
		{"direct-manual", "{records: 3, at: 1s}, {records: 1, at: 12s}", "auto.offset.reset: latest", "{do: recreate-topic, at: 11s}", []string{
			check.ResetToLatest, "orders/0 0 lost: no offset was stored after the topic was recreated at 11s; the driver failed at 15s (planning the batch of 15s: numRecords must not be negative: orders/0 would start at 3, after its end at 1) and resumed at the latest offset, 1",
		}},
	})
}

func TestCausesNameWhatSentTheReaderBack(t *testing.T) {
	wantCauses(t, []causeTest{
		{"receiver", "{records: 1, at: 1s}", "", "{do: kill, at: 2s}, {do: kill, at: 21s, target: executor}", []string{
			check.ResetToEarliest, "orders/0 0 duplicated: no offset was stored; executor-1 was killed at 21s and receiver-1 resumed at the earliest offset, 0, although output had reached 1",
		}},
		{"receiver-wal", "{records: 2, at: 6s}", "", "{do: kill, before: commit, down: 5s}", []string{
			check.WALAndRedelivery, "orders/0 0-1 duplicated: they were in the WAL, but no offset was stored; the driver was killed at 6.204s and resumed at 0, so they were output from the WAL and again from Kafka",
		}},
		{"receiver-wal", "{records: 2, at: 6s}", "", "{do: kill, at: 9s, down: 500ms}", []string{
			check.PositionOneShort, "orders/0 1 duplicated: ZooKeeper held offset 1 from 6.204s, which is the last record done and not the next to read; the driver was killed at 9s and resumed at 1",
		}},
		{"receiver-wal", "{records: 2, at: 1s}", "", "{do: add-partitions, at: 7s, to: 2}", []string{
			check.PositionOneShort, "orders/0 1 duplicated: ZooKeeper held offset 1 from 1.204s, which is the last record done and not the next to read; at 7.001s, after a rebalance, receiver-1 began to read from 1",
		}},
		{"receiver-wal", "{records: 2, at: 6s}", "", "{do: corrupt, after: wal, on: wal}, {do: kill, at: 7s}", []string{
			check.WALDamaged, "orders/0 0 lost: it was in the WAL, but after a file was corrupted at 6.201s a restart could not recover it; ZooKeeper held offset 1 from 6.204s",
			check.PositionOneShort, "orders/0 1 duplicated: ZooKeeper held offset 1 from 6.204s, which is the last record done and not the next to read; the driver was killed at 7s and resumed at 1",
		}},
		{"receiver-wal", "{records: 1, at: 6s}", "", "{do: slow, after: wal, on: wal, by: 6s}, {do: kill, at: 13s}, {do: delete-records, at: 14s, below: 1}", []string{
			check.BlockRedelivered, "orders/0 0 duplicated: the WAL held it in two blocks at 13s, and the restart output both",
		}},
		{"receiver-wal", "{records: 2, at: 6s}", "", "{do: corrupt, at: 5500ms, on: wal}, {do: kill, at: 7s}", []string{
			check.WALDamaged, "orders/0 0 lost: it was in the WAL, but after a file was corrupted at 5.5s a restart could not recover it; ZooKeeper held offset 1 from 6.204s",
		}},
		{"direct-auto", "{records: 20}", "checkpoint: recover, spark.streaming.kafka.maxRatePerPartition: 1", "{do: drop-checkpoint, at: 1s}", []string{
			check.CommitBeforeOutput, "orders/0 10-19 lost: Kafka held offset 20 from 10.006s, when output had reached 10; the driver was stopped at 10.006s and resumed at 20",
		}},
		{"direct-checkpoint", "{records: 2, at: 1s}", "", "{do: drop-checkpoint, at: 7s}, {do: power-loss, at: 8s}", []string{
			check.ResetToEarliest, "orders/0 0-1 duplicated: no offset was stored after the checkpoint was dropped at 8s; the driver lost power at 8s and resumed at the earliest offset, 0, although output had reached 2",
		}},
		{"direct-atomic", "{records: 2, at: 3s}", "auto.offset.reset: latest", "{do: kill, at: 2s}, {do: add-partitions, at: 4s, to: 2}", []string{
			check.ResetToLatest, "orders/0 0-1 lost: no offset was stored; the driver was killed at 2s and resumed at the latest offset, 2",
		}},
	})
}

func TestCausesWithNoCrash(t *testing.T) {
	wantCauses(t, []causeTest{
		{"direct-atomic", "{records: 4, keys: 1}", "batch.interval: 2s, spark.streaming.kafka.maxRatePerPartition: 1, spark.streaming.kafka.allowNonConsecutiveOffsets: true", "{do: compact, at: 1s}", []string{
			check.GapOverrun, "orders/0 3 duplicated: a batch whose offsets were all gaps read on past its end and output it at 2.001s, and a later batch did so again",
		}},
		{"direct-manual", "{records: 2, transaction: commit}", "on.failure: continue, spark.streaming.kafka.allowNonConsecutiveOffsets: true", "", []string{
			check.CrashLoop, "orders/0 0-1 stalled: its batches kept failing, last at 965s (planning the batch of 10s: got no record for orders/0 at 3 after polling for 120s); no offset is stored",
		}},
		{"direct-auto", "{records: 1, at: 1s}, {records: 1, at: 6s, transaction: commit}", "on.failure: continue, spark.streaming.kafka.allowNonConsecutiveOffsets: true", "", []string{
			check.CommitWithoutOutput, "orders/0 1 lost: it was fetched but never output, and the position moved past it: Kafka held offset 3 from 490s, when output had reached 1; the driver had carried on after a failure at 490s (planning the batch of 10s: got no record for orders/0 at 3 after polling for 120s)",
		}},
		{"direct-auto", "{records: 2, at: 1s}, {records: 1, partition: 1, at: 7s}", "strategy: assign", "{do: add-partitions, at: 6s, to: 2}", []string{
			check.NeverRead, "orders/1 0 stalled: the partition was added after the consumer's first start, and the consumer never began to read it",
		}},
	})
}

// The batch after the failed one is empty, and the tick after that commits its end.
func TestTheDrainWaitsForAPositionToPassAFailedJob(t *testing.T) {
	wantCauses(t, []causeTest{
		{"direct-manual", "{records: 2, at: 4s, poison: 0}", "on.failure: continue", "", []string{
			check.JobFailed, "orders/0 0-1 lost: the job that held them failed at 5s (the sink cannot parse a record) and was not run again; Kafka held offset 2 from 15s",
		}},
	})
}

// The restart falls on a tick and has nothing to output. Its first commit comes two ticks later.
func TestTheDrainWaitsForTheFirstCommitOfARestart(t *testing.T) {
	s, err := spec.Parse("restart.yaml", []byte(`
topics: {orders: 1}
traffic: [{records: 2, at: 1s}]
config: {auto.offset.reset: latest}
faults: [{do: kill, at: 12s, down: 13s}, {do: expire-offsets, at: 20s}]`))
	if err != nil {
		t.Fatal(err)
	}
	if r := runCore(t, s, sim.Options{Consumers: []string{"direct-manual"}})[0]; r.Verdict != check.Clean || len(r.Findings) > 0 {
		t.Errorf("want a clean run with no findings, got %s with %+v", r.Verdict, r.Findings)
	}
}

func TestAReceiverFetchesNothingOfAPartitionThatItHasLost(t *testing.T) {
	// Only the ten records that the zombie holds are read by both.
	if r := runCore(t, loadEntry(t, "zombie"), sim.Options{})[0]; r.Cost.Reread != 10 {
		t.Errorf("%d records were read again, want 10", r.Cost.Reread)
	}
}
