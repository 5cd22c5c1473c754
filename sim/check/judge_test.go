package check_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
)

func TestTheFirstVerdictThatAppliesIsGiven(t *testing.T) {
	h := parse(t, `0s produce 0-9
		0s produce 1/0-4
		1s delete 2
		2s output 3-9 9 20
		3s commit kafka 10`)
	h.Doubts = []string{"spark.speculation is not modelled"}
	h.Faults = []history.FaultStatus{{Fault: "kill after wal", State: history.NotApplicable}}
	output := &h.Events[3]
	for _, step := range []struct {
		want check.Verdict
		cure func()
	}{
		{check.Loses, func() { output.IDs[0] = ids(0, 2, 10) }},
		{check.Phantoms, func() { output.IDs = output.IDs[:2] }},
		{check.Inconclusive, func() { h.Doubts = nil }},
		{check.Stalls, func() { output.IDs = append(output.IDs, ids(1, 0, 5)) }},
		{check.Expires, func() { output.IDs[0] = ids(0, 0, 10) }},
		{check.Duplicates, func() { h.Upsert = true }},
		{check.NotApplicable, func() { h.Faults = append(h.Faults, history.FaultStatus{State: history.Fired}) }},
		{check.Clean, func() {}},
	} {
		if got := check.Judge(h); got.Verdict != step.want {
			t.Fatalf("got %q, want %s", judgement(got), step.want)
		}
		step.cure()
	}
}

func TestNotesSayWhy(t *testing.T) {
	for name, test := range map[string]struct {
		change func(*history.History)
		want   []string
	}{
		"missed fault": {
			func(h *history.History) {
				h.Faults = []history.FaultStatus{{Fault: "kill after output 3", State: history.Missed, Why: "there was 1 output"}}
			},
			[]string{"inconclusive", `note: the fault "kill after output 3" never fired: there was 1 output`},
		},
		"fault that does not apply": {
			func(h *history.History) {
				h.Faults = []history.FaultStatus{{Fault: "kill after wal", State: history.NotApplicable, Why: "it has no WAL"}}
			},
			[]string{"not-applicable", `note: the fault "kill after wal" does not apply: it has no WAL`},
		},
		"doubt": {
			func(h *history.History) { h.Doubts = []string{"spark.speculation is not modelled"} },
			[]string{"inconclusive", "note: spark.speculation is not modelled"},
		},
		"no end": {
			func(h *history.History) { h.Events = h.Events[:3] },
			[]string{"inconclusive", "note: the history stops before the end of the run"},
		},
		"nothing at all": {
			func(h *history.History) { *h = history.History{} },
			[]string{"inconclusive", "note: the history stops before the end of the run"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := parse(t, "0s produce 0-9\n1s output 0-9\n1s commit kafka 10")
			test.change(h)
			if diff := cmp.Diff(test.want, judgement(check.Judge(h))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAHistoryThatContradictsItselfGetsNoVerdict(t *testing.T) {
	for name, spoil := range map[string]func(*history.Event){
		"fewer ids than offsets": func(e *history.Event) { e.IDs[0].Until-- },
		"ids used before":        func(e *history.Event) { e.IDs[0] = ids(0, 0, 5) },
		"offsets used before":    func(e *history.Event) { e.Ranges[0].From, e.Ranges[0].Until = 0, 5 },
		"another stream":         func(e *history.Event) { e.IDs[0] = ids(1, 0, 5) },
		"an unknown stream":      func(e *history.Event) { e.IDs[0] = ids(9, 0, 5) },
		"no offsets":             func(e *history.Event) { e.Ranges = nil },
	} {
		t.Run(name, func(t *testing.T) {
			h := parse(t, "0s produce 0-4\n0s produce 5-9\n1s output 0-9\n1s commit kafka 10")
			spoil(&h.Events[1])
			want := []string{"inconclusive", "note: the history cannot be judged: the ids and offsets that event 1 produces do not fit its partition"}
			if diff := cmp.Diff(want, judgement(check.Judge(h))); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestCost(t *testing.T) {
	h := parse(t, `0s produce 0-9
		1s fetch 0-5
		2s output 0-3
		3s exit killed
		5s fetch 0-9
		6s output 0-3
		6s exit failed
		8s fetch 4-9
		9s output 4-8
		20s exit stopped
		22s output 9`)
	h.Usage = history.Usage{WALBytes: 7, Requests: 3}
	want := check.Cost{Usage: h.Usage, Reread: 12, Recovery: 6 * time.Second}
	if diff := cmp.Diff(want, check.Judge(h).Cost); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestJSON(t *testing.T) {
	got, err := json.Marshal(check.Judge(parse(t, "0s produce 0-9\n1s commit kafka 10\n2s output 0-3\n3s exit killed\n4s resume kafka 10")))
	if err != nil {
		t.Fatal(err)
	}
	want := `{"verdict":"loses","produced":10,"owed":10,"lost":6,"stalled":0,"expired":0,"skipped":0,"duplicated":0,` +
		`"phantom":0,"reordered":0,"findings":[{"kind":"ahead","place":"kafka","topic":"orders","partition":0,"at":1000000000,` +
		`"detail":"Kafka held offset 10, but the record at 0 had not been output"}],"causes":[{"harm":"lost",` +
		`"mechanism":"commit-before-output","records":6,"offsets":[{"topic":"orders","partition":0,"from":4,"until":10}],` +
		`"ids":[{"from":4,"until":10}],"text":"orders/0 4-9 lost: Kafka held offset 10 from 1s, before any output; ` +
		`the driver was killed at 3s and resumed at 10","events":[1,3,4]}],"cost":{"wal_bytes":0,"checkpoint_bytes":0,` +
		`"syncs":0,"broker_requests":0,"records_reread":0,"recovery_ns":0}}`
	if diff := cmp.Diff(strings.Split(want, `,"`), strings.Split(string(got), `,"`)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestFates(t *testing.T) {
	h := parse(t, `0s produce 1/0-1
		0s produce 0-2
		0s marker 3
		0s produce 4-7
		1s output 0-3 3
		2s commit kafka 6
		3s recreate orders
		3s observe kafka
		4s produce 0-1`)
	stretch := func(p int, from, until int64, era int, seq int64, fate check.Fate) check.Stretch {
		return check.Stretch{Range: history.Range{Partition: orders(p), From: from, Until: until}, Era: era, IDs: ids(p, seq, seq+until-from), Fate: fate}
	}
	want := []check.Stretch{
		stretch(0, 0, 3, 0, 0, check.FateDelivered),
		stretch(0, 4, 5, 0, 3, check.FateDuplicated),
		stretch(0, 5, 6, 0, 4, check.FateLost),
		stretch(0, 6, 8, 0, 5, check.FateExpired),
		stretch(0, 0, 2, 1, 7, check.FateStalled),
		stretch(1, 0, 2, 0, 0, check.FateExpired),
	}
	if diff := cmp.Diff(want, check.Fates(h)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDescribe(t *testing.T) {
	lines := [][2]string{
		{"produce 0-2", "produced orders/0 0-2"},
		{"marker 3", "a transaction marker took orders/0 3"},
		{"produce aborted 4-5", "produced orders/0 4-5 in a transaction that aborts"},
		{"produce 1/0-1", "produced orders/1 0-1"},
		{"start", "the driver started"},
		{"instance-1: assign 0 1", "instance-1 holds orders/0, orders/1"},
		{"instance-1: assign", "instance-1 holds no partition"},
		{"resume kafka 2 1/0", "the driver reads from orders/0 at 2, orders/1 at 0 (Kafka)"},
		{"exempt 1", "records below orders/0 at 1 are not owed"},
		{"executor-1: fetch 0-2", "executor-1 fetched orders/0 0-2"},
		{"receiver-1: block wal 0-2", "receiver-1 stored orders/0 0-2 in the WAL"},
		{"receiver-1: block memory 0-2", "receiver-1 stored orders/0 0-2 in memory"},
		{"retain 0-2", "a restart would now recover orders/0 0-2 from the WAL"},
		{"retained", "a restart would recover no records from the WAL"},
		{"plan 0-2", "the driver planned the batch of 0s with orders/0 0-2"},
		{"output 2-4 1/1 77", "the driver output orders/0 2, 4-5, orders/1 1 and 1 unknown record"},
		{"rollback 3", "the driver rolled back orders/0 4"},
		{"skip 0", "the driver skipped orders/0 0"},
		{"abandon job-failed 0-2 # no  space", "the driver gave up on orders/0 0-2: job failed (no space)"},
		{"commit zookeeper 3", "the driver committed orders/0 at 3 to ZooKeeper"},
		{"observe checkpoint", "the checkpoint holds no offsets"},
		{"note task-failed # attempt 1 failed", "attempt 1 failed"},
		{"fault kill # kill the driver", "fault: kill the driver"},
		{"heal # slow sink", "healed: slow sink"},
		{"exit failed # oops", "the driver failed (oops)"},
		{"compact 1", "compaction removed orders/0 1"},
		{"delete 2", "retention deleted the records below orders/0 at 2"},
		{"recreate orders", "the topic orders was deleted and created again"},
		{"readback 0 2 0 2 0 2", "the sink holds orders/0 0, 2, 0, 2 and 2 more ranges"},
		{"end drained", "the run ended: drained"},
	}
	var script strings.Builder
	for _, line := range lines {
		script.WriteString("1s " + line[0] + "\n")
	}
	h := parse(t, script.String())
	for i, line := range lines {
		if got := check.NewLog(h).Describe(i); got != line[1] {
			t.Errorf("%s: got %q, want %q", line[0], got, line[1])
		}
	}
}
