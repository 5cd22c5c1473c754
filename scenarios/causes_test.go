package scenarios_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// In each of these runs a nearby event offers a cause that is not the true one.
func TestCausesWhereFaultsOverlap(t *testing.T) {
	for _, test := range []struct{ consumer, traffic, faults, mechanism, text string }{
		{
			"receiver", "{records: 1, at: 6s}", "{do: kill, at: 9s}, {do: kill, at: 44s}", check.ResetToEarliest,
			"orders/0 0 duplicated: no offset was stored; the driver was killed at 44s and resumed at the earliest offset, 0, although output had reached 1",
		},
		{
			"receiver", "{records: 1, at: 41s}", "{do: add-partitions, at: 43s, to: 2}, {do: kill, at: 44s}", check.CommitBeforeOutput,
			"orders/0 0 lost: ZooKeeper held offset 1 from 43s, before any output; the driver was killed at 44s",
		},
		{
			"receiver", "{records: 1, at: 1s}, {records: 1, at: 11s}",
			"{do: slow, at: 2s, on: sink, for: 10s}, {do: cut-network, at: 4s, for: 14s}, {do: recreate-topic, at: 6s}", check.StalePosition,
			"orders/0 0 lost: the topic was recreated at 6s and began again at 0, but the consumer carried on from its old offset; ZooKeeper held offset 1 from 60s",
		},
		{
			"receiver-wal", "{records: 2, at: 1s}, {records: 1, at: 6s}",
			"{do: recreate-topic, at: 5500ms}, {do: fail, on: wal, at: 6s, for: 1s}", check.StalePosition,
			"orders/0 0 lost: the topic was recreated at 5.5s and began again at 0, but ZooKeeper still held offset 1",
		},
		{
			"receiver-wal", "{records: 1, at: 6s}", "{do: kill, at: 6203500us}", check.WALAndRedelivery,
			"orders/0 0 duplicated: it was in the WAL, but no offset was stored; the driver was killed at 6.204s and resumed at 0, so it was output from the WAL and again from Kafka",
		},
		{
			"direct-auto", "{records: 1, at: 1s}", "{do: fail, on: fetch, times: 4}, {do: expire-offsets, at: 37s}", check.JobFailed,
			"orders/0 0 lost: the job that held it failed at 5s (fetch: injected error) and was not run again; Kafka held offset 1 from 5s",
		},
		{
			"direct-auto", "{records: 1, at: 1s}",
			"{do: fail, on: fetch, times: 4}, {do: expire-offsets, at: 36s}, {do: recreate-topic, at: 37s}", check.JobFailed,
			"orders/0 0 of the old topic lost: the job that held it failed at 5s (fetch: injected error) and was not run again; Kafka held offset 1 from 5s",
		},
	} {
		t.Run(test.consumer+" "+test.faults, func(t *testing.T) {
			s, err := spec.Parse("overlap.yaml", fmt.Appendf(nil, "topics: {orders: 1}\ntraffic: [%s]\nfaults: [%s]", test.traffic, test.faults))
			if err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, cause := range runCore(t, s, sim.Options{Consumers: []string{test.consumer}})[0].Causes {
				got = append(got, cause.Mechanism, cause.Text)
			}
			if diff := cmp.Diff([]string{test.mechanism, test.text}, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
