package spec_test

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/offsetlab/offsetlab/sim/spec"
)

const (
	topics = "topics: {orders: 3}\n"
	base   = topics + "traffic: [{topic: orders, records: 10}]\n"
)

func withFaults(faults string) string  { return base + "faults: [" + faults + "]" }
func withTraffic(fields string) string { return topics + "traffic: [{" + fields + "}]" }

// In each text, ‸ marks the place to blame.
var mistakes = []struct{ text, want string }{
	{"‸", "the file is empty; start with topics"},
	{"‸# nothing\n", "the file is empty"},
	{"‸just words", "a scenario cannot be a single value"},
	{base + "‸---\n" + base, "several YAML documents"},
	{"topics:\n‸\torders: 3", "a tab here; use spaces"},
	{"t‸\x00o\x00", "control character U+0000; save it as plain UTF-8"},
	{"about: ‸note: this", "put quotes around text that holds a colon"},
	{base + "config: {spark.master: local‸[2]}", `put quotes around a value such as "local[2]"`},
	{"‸```yaml\n" + base + "```", "remove the ``` lines"},
	{base + "‸seed:\u00a01", "no-break spaces"},
	{base + "expect: {a: {lost: ‸“>0”}}", "curly quotes"},
	{withFaults("{do: stop, at: 1s, target: ‸executor}"), "for the driver alone"},
	{base + "about: ‸*it", "no anchor"},
	{base + "about: &a [‸*a]", "no anchor"},
	{base + "about: ‸!x y", "tags are not supported"},
	{base + "config: ‸{<<: 3}", "<< merges only mappings"},
	{"future: 1\nversion: ‸2", "format version 2, and this release reads up to version 1"},
	{base + "‸topics: {a: 1}", `"topics" is already on line 1`},
	{base + "‸fautls: []", `did you mean "faults"?`},
	{base + "‸description: x", `did you mean "about"?`},
	{base + "‸batch.interval: 5s", "settings go under config"},
	{base + "seed: ‸1.5", "write a whole number"},
	{base + "limit: ‸31d", "limit of 30 days"},
	{"‸about: x", "no topics"},
	{"‸" + topics, "no traffic"},
	{"topics: ‸[orders]", "topics cannot be a list; write it like {orders: 3}"},
	{"topics: {my orders: ‸1}", "Kafka does not allow the topic name"},
	{"topics: {a.b: 1, a_b: ‸1}", "differ only in"},
	{"topics: {a: ‸0}", "a cannot have 0 partitions"},
	{"‸topics: {a: 6000, b: 6000}", "over the limit of 10000"},

	{withTraffic("topic: ‸ordres, records: 1"), `did you mean "orders"?`},
	{topics + "traffic: [‸{topic: orders}]", "has no records"},
	{withTraffic("records: ‸-1"), "from 1 to"},
	{withTraffic("records: ‸[1]"), "records cannot be a list"},
	{withTraffic("records: ‸99999999999999999999"), "too large"},
	{withTraffic("records: 30_000_000}, {records: ‸30_000_000"), "over the limit of 50000000"},
	{withTraffic("records: ‸9000, size: 1000000"), "over the limit of 8 GB"},
	{withTraffic("records: 1, size: ‸19"), "from 20 to"},
	{withTraffic("records: 1, partition: ‸3"), "orders has no partition 3; write a number from 0 to 2"},
	{withTraffic("records: 1, at: ‸5"), "add a unit, as in 5s or 5ms"},
	{withTraffic("records: 1, at: ‸-1s"), "cannot be negative"},
	{withTraffic("records: 1, over: ‸1s"), "add at: 0s"},
	{withTraffic("records: 1, at: 20d, over: ‸20d"), "limit of 30 days"},
	{withTraffic("records: 1, skew: ‸0.5"), "add keys"},
	{withTraffic("records: 1, keys: 2, skew: ‸NaN"), "from 0 to below 1"},
	{withTraffic("records: 5, poison: ‸5"), "from 0 to 4"},
	{withTraffic("records: 1, transaction: ‸true"), "use one of commit, abort"},
	{withTraffic("records: 1, partition: ‸3, at: 1s") + "\nfaults: [{do: add-partitions, at: 2s, to: 4}]", "may not have partition 3 yet"},

	{withFaults("‸kill"), "write it like {do: kill, at: 10s}"},
	{withFaults("‸{at: 1s}"), "does not say what to do"},
	{withFaults("{do: ‸crash, at: 1s}"), `did you mean "kill"?`},
	{withFaults("‸{do: kill}"), "does not say when"},
	{withFaults("{do: kill, at: 1s, after: ‸output}"), "two triggers, at and after"},
	{withFaults("{do: kill, ‸step: 12}"), "write {before: step, nth: 12}"},
	{withFaults("{do: kill, after: ‸ouptut}"), `did you mean "output"?`},
	{withFaults("{do: kill, after: ‸10s}"), "write at: 10s"},
	{withFaults("{do: kill, after: ‸'point:'}"), "no name"},
	{withFaults("{do: kill, during: ‸commit}"), "during takes only output"},
	{withFaults("{do: kill, after: output, nth: ‸0}"), "nth cannot be 0"},
	{withFaults("{do: kill, at: 1s, nth: ‸2}"), "nth counts a step"},
	{withFaults("{do: kill, after: output, records: ‸2}"), "use during: output"},
	{withFaults("{do: kill, at: 1s, for: ‸2s}"), "for means nothing for kill; besides a trigger, it takes target, executor, down"},
	{withFaults("{do: kill, at: 1s, executor: ‸2}"), "add target: executor"},
	{withFaults("{do: kill, at: 1s, target: ‸worker}"), "use one of driver, executor"},
	{withFaults("‸{do: fail}"), "fail needs on; use one of sink"},
	{withFaults("{do: fail, on: sink, times: ‸2000000}"), "from 1 to 1000000"},
	{withFaults("{do: corrupt, at: 1s, on: ‸sink}"), "use one of wal, checkpoint"},
	{withFaults("‸{do: delete-records, at: 1s}"), "needs below"},
	{withFaults("{do: move-leader, at: 1s, partition: ‸7}"), "no partition 7"},
	{withFaults("{do: add-partitions, at: 1s, to: ‸3}"), "can only grow"},
	{withFaults("{do: add-partitions, at: 9s, to: ‸5}, {do: add-partitions, at: 1s, to: 6}"), "already has 6 partitions"},
	{"topics: {a: 1, b: 1}\nfaults: [‸{do: compact, at: 1s}]", "the topic is missing; use one of a, b"},

	{base + "consumers: [a, ‸a]", "listed twice"},
	{base + "consumers: [‸{like: a}]", "has no name"},
	{base + "expect: {a: {‸lots: 0}}", `did you mean "lost"?`},
	{base + "expect: {a: {lost: ‸some}}", "write a number, or a comparison"},
	{base + "expect: {a: {lost: ‸'=>1'}}", "unknown comparison"},
	{base + "expect: {a: {lost: ‸-1}}", "never negative"},
	{base + "expect: {a: {verdict: ‸lose}}", `did you mean "loses"?`},
	{base + "expect: {a: {findings: [ahead, ‸late]}}", "use one of ahead, behind"},
	{base + "expect: {a: {findings: ‸ahead}}", "or [] for none"},
}

func TestMistakes(t *testing.T) {
	for _, c := range mistakes {
		before, after, _ := strings.Cut(c.text, "‸")
		place := fmt.Sprintf("f.yaml:%d:%d: ", strings.Count(before, "\n")+1, len(before)-strings.LastIndex(before, "\n"))
		_, err := spec.Parse("f.yaml", []byte(before+after))
		e, ok := errors.AsType[*spec.Error](err)
		if !ok || e.Suggestion == "" || !strings.HasPrefix(e.Error(), place) || !strings.Contains(e.Error(), c.want) {
			t.Errorf("%q\n got: %v\nwant: %s... %s", c.text, err, place, c.want)
		}
	}
}

func TestErrorf(t *testing.T) {
	s := parse(t, fullText(t)).Clone()
	err := s.Errorf("consumers/1/like", "no such consumer: %w; try another", io.EOF)
	equal(t, `full.yaml:17:24: no such consumer: EOF; try another
   17 |   - {name: mine, like: direct-auto, config: {checkpoint: off}}
      |                        ^`, err.Error())
	equal(t, true, errors.Is(err, io.EOF))

	for path, want := range map[string]string{
		"config/outputs":                "full.yaml:13:3: x",
		"consumers/1/config/checkpoint": "full.yaml:17:46: x",
		"consumers/0/like":              "full.yaml:16:5: x",
		"expect/mine":                   "full.yaml:29:3: x",
		"faults/9":                      "full.yaml:18:1: x",
	} {
		got, _, _ := strings.Cut(s.Errorf(path, "x").Error(), "\n")
		equal(t, want, got)
	}
	equal(t, "expect/mine: x", full().Errorf("expect/mine", "x").Error())
}

func TestErrorsHideSettings(t *testing.T) {
	s := parse(t, base+"config: {ssl.key.password: hunter2, a.b: 'hunter2, c', sink: x}")
	errs := []error{s.Errorf("config/ssl.key.password", "x"), s.Errorf("config/a.b", "x"), s.Errorf("config/sink", "x")}
	for _, text := range []string{
		"config: ssl.key.password=hunter2", "ssl.key.password: hunter2", "config:\n  a.b: hunter2: x",
		"config:\n  a.b: >hunter2", "config:\n  a.b: @hunter2", "config:\n  a.b: x\n password=hunter2",
		"ssl.key.password=hunter2: x", "config: {a.b=hunter2, a.b=hunter2}", "consumers: [{name: a, b.c=hunter2}]",
	} {
		_, err := spec.Parse("f.yaml", []byte(base+text))
		errs = append(errs, err)
	}
	for i, err := range errs {
		if err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("error %d: %v", i, err)
		}
	}
}

func TestLimitsRefuseCheaply(t *testing.T) {
	laughs := "a0: &a0 [x, x, x, x]\n"
	for i := 1; i < 40; i++ {
		laughs += fmt.Sprintf("a%d: &a%[1]d [*a%[2]d, *a%[2]d, *a%[2]d]\n", i, i-1)
	}
	for _, c := range []struct{ text, want string }{
		{strings.Repeat("#", spec.MaxFileSize+1), "larger than the limit"},
		{strings.Repeat("[", spec.MaxFileSize), "nesting is deeper"},
		{strings.Repeat("- ", 100_000), "nesting is deeper"},
		{strings.Repeat("k:\n", 80_000), "2000 keys"},
		{strings.Repeat("k", 100_000) + ": [" + strings.Repeat("1,", 50_000) + "]", "key is longer"},
		{strings.Repeat("? k\n", 60_000), "2000 keys"},
		{"{" + strings.Repeat("k,", 100_000) + "}", "50000 keys, values"},
		{strings.Repeat("<", spec.MaxFileSize), "< signs"},
		{laughs, "aliases expand"},
		{withFaults("&f {do: kill, at: 1s}" + strings.Repeat(", *f", spec.MaxFaults)), "1001 faults"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := spec.Parse("f.yaml", []byte(c.text))
		runtime.ReadMemStats(&after)
		if got := fmt.Sprint(err); !strings.Contains(got, c.want) || len(got) > 500 {
			t.Errorf("got %.600s, want a short %q", got, c.want)
		}
		if used := after.TotalAlloc - before.TotalAlloc; used > 128<<20 {
			t.Errorf("%s: allocated %d MiB", c.want, used>>20)
		}
	}
}
