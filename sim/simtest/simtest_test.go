package simtest_test

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/harness"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/simtest"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func matches(t *testing.T, text string, patterns ...string) {
	t.Helper()
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("no match for %#q in:\n%s", pattern, text)
		}
	}
}

func scenario(t *testing.T, text string) []simtest.Option {
	t.Helper()
	path := filepath.Join(t.TempDir(), "scenario.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return []simtest.Option{simtest.ScenarioFile(path), simtest.Only("scenario")}
}

func TestCheckFailsTheTestAndSaysHowToSeeItAgain(t *testing.T) {
	t.Parallel()
	if dir := os.Getenv("FAILURE_DIR"); dir != "" {
		simtest.Check(t, simtest.AtLeastOnce, commitThenOutput(true), simtest.SaveIn(dir), simtest.Drain(time.Second))
		return
	}
	dir := t.TempDir()
	test := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	test.Env = append(os.Environ(), "FAILURE_DIR="+dir, "OFFSETLAB_ONLY=kill-after-commit")
	out, err := test.CombinedOutput()
	if err == nil {
		t.Error("the test passed")
	}
	matches(t, string(out), `simtest_test.go:\d+: at-least-once is broken in 1 of 2 trials`, `commit-before-output: orders/0 0-5 lost`,
		`consumer-1 committed orders/0 at 6`, `OFFSETLAB_ONLY=kill-after-commit go test -run '\^`+t.Name()+`\$'.* github.com/offsetlab/offsetlab/sim/simtest\n`, `timeline: .*\.html`)

	var saved harness.SavedHistory
	data, err := os.ReadFile(filepath.Join(dir, "lost-commit-before-output.json"))
	if err = errors.Join(err, json.Unmarshal(data, &saved)); err != nil {
		t.Fatal(err)
	}
	if lost := check.Judge(saved.History).Lost; saved.Version != 1 || lost != 18 {
		t.Errorf("the saved history has version %d and loses %d records, want 1 and 18", saved.Version, lost)
	}
}

func TestTroubleInTheConsumerIsAnError(t *testing.T) {
	t.Parallel()
	handling := func(handle func(context.Context, *simtest.Env, *kgo.Record) error) simtest.Consumer {
		return func(ctx context.Context, env *simtest.Env) error {
			return poll(ctx, env, func(ctx context.Context, _ *kgo.Client, records []*kgo.Record) error {
				return handle(ctx, env, records[0])
			})
		}
	}
	type troubled struct {
		consumer simtest.Consumer
		want     string
	}
	sideBySide(t, map[string]troubled{
		"panic": {handling(func(context.Context, *simtest.Env, *kgo.Record) error { panic("boom") }),
			`(?s)in the trial control, the consumer panicked: boom.*simtest_test.go`},
		"hang": {func(ctx context.Context, env *simtest.Env) error {
			err := outputThenCommit()(ctx, env)
			<-t.Context().Done()
			return err
		}, `in the trial stop-idle, the consumer hangs.*simtest.Grace\n(.*\n)?.*simtest_test.go`},
		"error": {func(context.Context, *simtest.Env) error { return errors.New("no licence key") }, `exited at once \(no licence key\)`},
		"no id": {handling(func(ctx context.Context, env *simtest.Env, r *kgo.Record) error { return env.Output(ctx, r.Key) }),
			`reported "key-\d+", which holds no id`},
	}, func(t *testing.T, c troubled) {
		_, err := simtest.Run(t, simtest.AtLeastOnce, c.consumer, simtest.Only("stop-idle"), simtest.Grace(500*time.Millisecond))
		matches(t, fmt.Sprint(err), c.want)
	})
}

func TestWatchdogNamesTheBuildTag(t *testing.T) {
	t.Parallel()
	_, err := simtest.Run(t, simtest.AtLeastOnce, func(context.Context, *simtest.Env) error {
		var mu sync.Mutex
		mu.Lock()
		time.AfterFunc(time.Second, mu.Unlock)
		mu.Lock()
		return nil
	}, simtest.VirtualTime())
	matches(t, fmt.Sprint(err), `frozen.*-tags synctests`)
}

// A busy machine makes the trials slower than the control that sets their waits.
func TestAHeldWriteWaitsForASlowConsumerToPassIt(t *testing.T) {
	t.Parallel()
	r, err := simtest.Run(t, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			go func() { _ = retry(ctx, env, records[0]) }()
			for _, r := range records[1:] {
				if env.Trial > 1 {
					time.Sleep(500 * time.Millisecond)
				}
				if err := retry(ctx, env, r); err != nil {
					return err
				}
			}
			return client.CommitRecords(ctx, records...)
		}, manual)
	}, simtest.Only("hold-first-write"), simtest.Partitions(1))
	if err != nil {
		t.Fatal(err)
	}
	matches(t, r.Report(nil), check.CommitBeforeOutput)
}

func TestAKillLetsNothingOut(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var late []error
	r := simtest.Check(t, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			if err := outputEach(ctx, env, records); err != nil {
				soon, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
				defer cancel()
				errs := []error{env.Output(soon, records[len(records)-1].Value), client.CommitRecords(soon, records...)}
				mu.Lock()
				defer mu.Unlock()
				late = errs
				return err
			}
			return client.CommitRecords(ctx, records...)
		}, manual)
	}, simtest.Only("kill-mid-batch"))
	mu.Lock()
	defer mu.Unlock()
	if len(late) != 2 || !errors.Is(late[0], simtest.ErrKilled) || late[1] == nil {
		t.Errorf("after the kill, the output and the commit returned %v", late)
	}
	var kinds []history.Kind
	for _, e := range r.Cases[1].History.Events {
		if e.Actor == "consumer-1" {
			kinds = append(kinds, e.Kind)
		}
	}
	want := []history.Kind{history.Fetch, history.Output, history.Output, history.Output, history.Fault, history.Exit}
	if diff := cmp.Diff(want, kinds[len(kinds)-len(want):]); diff != "" {
		t.Errorf("the first life's last events (-want +got):\n%s", diff)
	}
}

func TestScenarios(t *testing.T) {
	t.Parallel()
	const six = "topics: {orders: 1}\ntraffic: [{records: 6, at: 0s}, {records: 2, at: 5m}]\n"
	const poisoned = "topics: {orders: 1}\ntraffic: [{records: 6, poison: 4}]\nfaults: [{do: stop, at: 1s}]"
	type story struct {
		consumer simtest.Consumer
		file     string
		want     check.Counts
	}
	sideBySide(t, map[string]story{
		"poison skipped": {onSinkError(true), poisoned, check.Counts{Produced: 6, Owed: 6, Skipped: 1}},
		"latest is not owed the past": {fromLatest(true), "topics: {orders: 1}\ntraffic: [{records: 4}, {records: 2, at: 1s}]\nfaults: [{do: kill, at: 2s}]",
			check.Counts{Produced: 6, Owed: 2}},
		"offsets expire": {outputThenCommit(), six + "faults: [{do: kill, at: 1m}, {do: expire-offsets, at: 61s}]", check.Counts{Produced: 8, Owed: 8, Duplicated: 6}},
		"retention": {outputThenCommit(), six + "faults: [{do: kill, before: fetch}, {do: delete-records, at: 9s, below: 2}]",
			check.Counts{Produced: 8, Owed: 8, Expired: 2}},
		"broker down": {outputThenCommit(), six + "faults: [{do: broker-down, at: 1m, for: 300ms}, {do: move-coordinator, at: 2m}]", check.Counts{Produced: 8, Owed: 8}},
		"fetch fails": {outputThenCommit(), six + "faults: [{do: fail, on: fetch}, {do: lose-reply, on: fetch}]", check.Counts{Produced: 8, Owed: 8}},
	}, func(t *testing.T, c story) {
		r := simtest.Check(t, simtest.AtLeastOnce, c.consumer, scenario(t, c.file)...)
		if diff := cmp.Diff(c.want, check.Judge(r.Cases[1].History).Counts); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
		if slices.Contains(check.Kinds(r.Findings), string(check.Ahead)) {
			t.Errorf("a position is said to be ahead:\n%s", r.Report(nil))
		}
	})
}

func TestStalls(t *testing.T) {
	t.Parallel()
	// dozing sleeps before it writes its second batch.
	dozing := func(nap time.Duration) simtest.Consumer {
		return func(ctx context.Context, env *simtest.Env) error {
			return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
				if records[0].Offset >= 6 {
					_ = sleep(ctx, nap)
				}
				if err := outputEach(ctx, env, records); err != nil {
					return err
				}
				return client.CommitRecords(ctx, records...)
			}, manual)
		}
	}
	options := []simtest.Option{simtest.Only("kill-after-commit"), simtest.Drain(2 * time.Second)}
	sideBySide(t, map[string]time.Duration{"confirmed": time.Hour, "cleared": 6 * time.Second}, func(t *testing.T, nap time.Duration) {
		if nap < time.Hour {
			verdictCase{simtest.AtLeastOnce, dozing(nap), "", options}.test(t)
			return
		}
		r := verdictCase{simtest.AtLeastOnce, dozing(nap), check.ReadNotOutput, options}.test(t)
		matches(t, r.Report(nil), `if it is only slow, raise simtest.Drain`)
	})
}

func TestEncodedPayloadsAndPoints(t *testing.T) {
	t.Parallel()
	reversed := func(id string) simtest.Record {
		value := []byte(id)
		slices.Reverse(value)
		return simtest.Record{Value: value}
	}
	verdictCase{simtest.AtLeastOnce, ownOffsets(false), check.ResumedPast, nil}.test(t,
		simtest.Payload(reversed), simtest.IDs(simtest.UUIDs), simtest.Only("kill-at-stored-1"), simtest.Drain(time.Second))
}

func TestSeveralTopicsAndDeadLetters(t *testing.T) {
	t.Parallel()
	s := &spec.Scenario{
		Topics: map[string]int{"a": 1, "b": 2}, Faults: []spec.Fault{{Do: spec.Kill, After: spec.StepCommit}},
		Traffic: []spec.Traffic{{Topic: "a", Records: 2}, {Topic: "b", Records: 4, Poison: new(1)}},
	}
	r := simtest.Check(t, simtest.AtLeastOnce, func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			for _, r := range records {
				err := env.Output(ctx, r.Value)
				if errors.Is(err, simtest.ErrPoison) {
					err = client.ProduceSync(ctx, &kgo.Record{Topic: "dead", Value: r.Value}).FirstErr()
				}
				if err != nil {
					return err
				}
			}
			return client.CommitRecords(ctx, records...)
		}, manual)
	}, simtest.Scenario(s), simtest.Only("scenario"), simtest.DeadLetterTopic("dead"))
	if diff := cmp.Diff(check.Counts{Produced: 6, Owed: 6, Skipped: 1}, check.Judge(r.Cases[1].History).Counts); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// A database stores each line that it is sent, and answers with an empty one.
type database struct {
	addr string
	mu   sync.Mutex
	rows []string
}

func newDatabase(t *testing.T) *database {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { l.Close() })
	db := &database{addr: l.Addr().String()}
	go func() {
		for conn, err := l.Accept(); err == nil; conn, err = l.Accept() {
			go func(conn net.Conn) {
				defer conn.Close()
				for lines := bufio.NewScanner(conn); lines.Scan(); fmt.Fprintln(conn) {
					db.mu.Lock()
					db.rows = append(db.rows, lines.Text())
					db.mu.Unlock()
				}
			}(conn)
		}
	}()
	return db
}

func (db *database) list(context.Context, simtest.Trial) ([]string, error) {
	db.mu.Lock()
	defer db.mu.Unlock()
	return slices.Clone(db.rows), nil
}

func insert(addr string, row []byte) error {
	conn, err := net.Dial("tcp", addr)
	if err != nil {
		return err
	}
	defer conn.Close()
	if _, err = fmt.Fprintf(conn, "%s\n", row); err == nil {
		_, err = conn.Read(make([]byte, 1))
	}
	return err
}

// inserter writes each record on a connection of its own. If it is hasty, it
// commits as each write ends, and ignores those that fail.
func inserter(hasty bool) simtest.Consumer {
	return func(ctx context.Context, env *simtest.Env) error {
		return poll(ctx, env, func(ctx context.Context, client *kgo.Client, records []*kgo.Record) error {
			var workers sync.WaitGroup
			errs := make([]error, len(records))
			for i, r := range records {
				workers.Go(func() {
					if errs[i] = insert(env.Sinks["db"], r.Value); hasty {
						errs[i] = client.CommitRecords(ctx, r)
					}
				})
			}
			if workers.Wait(); errors.Join(errs...) != nil {
				return errors.Join(errs...)
			}
			return client.CommitRecords(ctx, records...)
		}, manual)
	}
}

func TestOwnDatabaseInAChildProcess(t *testing.T) {
	t.Parallel()
	sideBySide(t, map[string]verdictCase{
		"right":         {simtest.AtLeastOnce, inserter(false), "", []simtest.Option{simtest.Parallel(16)}},
		"held write":    {simtest.AtLeastOnce, inserter(true), check.CommitBeforeOutput, only("hold-first-write")},
		"failed write":  {simtest.AtLeastOnce, inserter(true), check.CommitWithoutOutput, only("sink-outage")},
		"answer is cut": {simtest.ExactlyOnce, inserter(false), check.ResetToEarliest, only("lose-sink-answer-1")},
	}, func(t *testing.T, c verdictCase) {
		db := newDatabase(t)
		r := c.test(t, simtest.SinkProxy("db", db.addr), simtest.ReadBack(db.list))
		if c.cause == "" && strings.Contains(r.Headline(), "sink") {
			t.Errorf("sink faults were left out: %s", r.Report(nil))
		}
	})
}

func TestReportedOutputInAChildProcess(t *testing.T) {
	t.Parallel()
	verdictCase{simtest.AtLeastOnce, onSinkError(false), check.CommitWithoutOutput, nil}.test(t,
		simtest.Process(), simtest.Only("fail-one-write"), simtest.Drain(2*time.Second))
}

func TestCompilesNoDriverAndNoCommandLineLibrary(t *testing.T) {
	t.Parallel()
	out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}}{{end}}", ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		"github.com/creack/pty", "github.com/goccy/go-yaml", "github.com/google/go-cmp", "github.com/klauspost/compress",
		"github.com/offsetlab/offsetlab", "github.com/pierrec/lz4/v4", "github.com/twmb/franz-go", "github.com/twmb/franz-go/pkg/kfake",
		"github.com/twmb/franz-go/pkg/kmsg", "golang.org/x/sync", "golang.org/x/sys", "golang.org/x/text",
	}
	for _, module := range slices.Compact(slices.Sorted(strings.FieldsSeq(string(out)))) {
		if !slices.Contains(want, module) {
			t.Errorf("importing simtest compiles %s", module)
		}
	}
}
