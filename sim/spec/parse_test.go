package spec_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/offsetlab/offsetlab/sim/spec"
)

const fullFile = "testdata/full.yaml"

func full() *spec.Scenario {
	return &spec.Scenario{
		Name: "full", About: "Every part of the format, für alle: 订单.", Link: "https://example.com/report#1", Seed: 7,
		Topics: map[string]int{"orders": 3, "audit.log": 1},
		Traffic: []spec.Traffic{
			{Topic: "orders", Partition: new(0), Records: 1000},
			{Topic: "orders", Records: 300, At: new(time.Second), Over: time.Minute, Size: 200, Keys: 10, Skew: 0.5},
			{Topic: "audit.log", Partition: new(1), Records: 5, At: new(30 * time.Second), Transaction: spec.Abort, Poison: new(0)},
		},
		Config: spec.Config{
			"batch.interval": "5s", "spark.streaming.backpressure.pid.integral": "0.20",
			"outputs": "write,print", "startingOffsets": `{"orders":{"0":23,"1":-2}}`,
		},
		Consumers: []spec.Consumer{{Name: "receiver-wal"}, {Name: "mine", Like: "direct-auto", Config: spec.Config{"checkpoint": "off"}}},
		Faults: []spec.Fault{
			{Do: spec.Kill, After: spec.StepOutput, Nth: 3, Down: new(time.Duration(0))},
			{Do: spec.Kill, During: spec.StepOutput, Records: 7, Target: spec.TargetExecutor, Executor: 2},
			{Do: spec.Slow, On: spec.OnSink, By: 1500 * time.Millisecond, For: 2 * time.Minute, Times: 2},
			{Do: spec.AddPartitions, At: new(20 * time.Second), Topic: "audit.log", To: 2},
			{Do: spec.DeleteRecords, Before: "point:Saved", Topic: "orders", Partition: new(0), Below: 20},
		},
		Expect: map[string]spec.Expectation{
			"receiver-wal": {Counts: map[string]spec.Bound{"lost": {}, "duplicated": {Op: ">"}}, Findings: []string{}},
			"mine":         {Counts: map[string]spec.Bound{"lost": {Op: "!="}}, Verdict: "loses", Findings: []string{"ahead"}},
		},
		Limit: 48 * time.Hour,
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, err := spec.Parse("full.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fullText(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile(fullFile)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestLoad(t *testing.T) {
	s, err := spec.Load(fullFile)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, full(), s)
	if _, err := spec.Load("testdata/absent.yaml"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("loading an absent file: %v", err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := fullText(t)
	edit := func(pairs ...string) string {
		for i := 0; i < len(pairs); i += 2 {
			if !strings.Contains(clean, pairs[i]) {
				t.Fatalf("%s lacks %q", fullFile, pairs[i])
			}
		}
		return strings.NewReplacer(pairs...).Replace(clean)
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit("\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{
		"CRLF":            edit("\n", "\r\n"),
		"BOM":             "\ufeff" + clean,
		"UTF-16":          utf16,
		"no last newline": strings.TrimSpace(clean),
		"comments":        edit("\n", "  # lost: >0\n\n"),
		"trailing blanks": edit("\n", " \t\n"),
		"tabs after keys": edit("seed: ", "seed:\t", "at: ", "at:\t"),
		"markers":         "%YAML 1.2\n---\n" + clean + "...\n",
		"closing dashes":  "---\n---\n" + clean + "---\n",
		"numbers":         edit("records: 1000", "records: 1_000", "nth: 3", `nth: "3"`, "below: 20", "below: 020", "skew: 0.5", "skew: '.5'"),
		"letter case":     edit("do: kill", "do: KILL", "sink", "Sink", "abort", "Abort", "loses", "Loses", "ahead", "AHEAD", " point:", " Point:"),
		"times":           edit("over: 60s", "over: 1 min", "1500ms", "1.5s", "at: 1s", "at: 1 S", "down: 0s", "down: 0", "48h", "2d"),
		"bare bounds":     edit(`">0"`, ">0", `"!=0"`, "!= 0"),
		"quoted on":       edit(" on:", ` "on":`),
		"anchors": edit(
			"{topic: orders, partition: 0, records: 1000}", "&first {topic: &t orders, partition: 0, records: 1000}",
			"{topic: audit.log, partition: 1", "{<<: *first, topic: audit.log, partition: 1",
			"{topic: orders, records: 300", "{topic: *t, records: 300"),
	} {
		t.Run(name, func(t *testing.T) { equal(t, full(), parse(t, text)) })
	}
}

func TestBareBoundInTextStaysText(t *testing.T) {
	s := parse(t, `about: "lost: >0 and lost: !=1"`+"\n"+base+"expect:\n  a:\n    lost: >5\n    owed: >= 7\n")
	equal(t, "lost: >0 and lost: !=1", s.About)
	equal(t, map[string]spec.Bound{"lost": {Op: ">", N: 5}, "owed": {Op: ">=", N: 7}}, s.Expect["a"].Counts)
}

func TestTheOnlyTopicIsImplied(t *testing.T) {
	s := parse(t, "topics: {orders: 1}\ntraffic: [{records: 1}]\nfaults: [{do: compact, at: 1s}]")
	equal(t, []string{"orders", "orders"}, []string{s.Traffic[0].Topic, s.TopicOf(s.Faults[0])})
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(fullText(f)))
	for _, c := range mistakes {
		f.Add([]byte(strings.Replace(c.text, "‸", "", 1)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := spec.Parse("full.yaml", data)
		if err == nil {
			equal(t, s, parse(t, string(s.YAML())))
		} else if e, ok := errors.AsType[*spec.Error](err); !ok || e.Cause == "" || e.Suggestion == "" {
			t.Errorf("no cause or no suggestion: %v", err)
		}
	})
}
