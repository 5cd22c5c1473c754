package playground

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
)

const small = "topics: {orders: 1}\ntraffic: [{records: 5}]\n"

func post(rn *runner, form string) *httptest.ResponseRecorder {
	w := httptest.NewRecorder()
	rn.ServeHTTP(w, httptest.NewRequest(http.MethodPost, "/api/run", strings.NewReader(form)))
	return w
}

func yamlForm(text string) string { return url.Values{fieldYAML: {text}}.Encode() }

type outcome struct {
	Consumer string
	Verdict  check.Verdict
	Counts   check.Counts
}

type reply struct {
	Run              struct{ Results []outcome }
	Text, Link, File string
}

func ask(t *testing.T, form string) (r reply) {
	t.Helper()
	w := post(newRunner(), form)
	if err := json.Unmarshal(w.Body.Bytes(), &r); err != nil {
		t.Fatalf("%s: %d %s", form, w.Code, w.Body)
	}
	return r
}

func TestEveryBuiltInScenarioEndsAsOnTheCommandLine(t *testing.T) {
	for _, entry := range scenarios.Catalogue() {
		s, err := entry.Load()
		if err != nil {
			t.Fatal(err)
		}
		report, err := sim.Run(t.Context(), s, scenarios.Offered(), sim.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var want []outcome
		for _, r := range report.Results {
			want = append(want, outcome{r.Consumer, r.Verdict, r.Counts})
		}
		got := ask(t, "scenario="+entry.Name)
		if diff := cmp.Diff(want, got.Run.Results); diff != "" || strings.Contains(got.File, "expect:") {
			t.Errorf("%s (-want +got):\n%s\n%s", entry.Name, diff, got.File)
		}
	}
}

func TestTheLinkAndTheFileRepeatTheRunWithoutSecrets(t *testing.T) {
	const changes = "&at=0:7s&at=1:30s&seed=3&set=spark.executor.instances=1&set=sasl.jaas.config=hunter2&consumer=receiver&consumer=receiver"
	for _, form := range []string{"scenario=kill-after-output" + changes, yamlForm(`
topics: {orders: 2}
traffic: [{records: 90, at: 1s, over: 40s}]
config: {ssl.key.password: hunter2, executors: 3}  # or hunter2
consumers: [direct-auto, {name: mine, like: direct-manual, config: {executors: 4, group.instance.id: hunter2}}]
faults: [{do: kill, during: output, records: 2}]
expect: {direct-auto: {lost: 0}}`) + changes + "&consumer=mine"} {
		first := ask(t, form)
		for _, saved := range []string{first.Link, yamlForm(first.File)} {
			if diff := cmp.Diff(first.Run, ask(t, saved).Run); diff != "" || strings.Contains(saved, "hunter2") {
				t.Errorf("%s (-first +saved):\n%s", saved, diff)
			}
		}
	}
}

func TestADragRewritesOnlyTheFaults(t *testing.T) {
	const moved = "faults:\n  - {do: kill, at: 7s}\n"
	for _, c := range []struct{ typed, want string }{
		{"# mine\n" + small + "faults:\n- do: kill\n\n  after: output\n# next\nseed:   2", "# mine\n" + small + moved + "# next\nseed:   2\n"},
		{small + "# no fault", small + "# no fault\n" + moved},
		{`{"topics": {"a": 1}, "traffic": [{"records": 5}]}`, "topics: {a: 1}\ntraffic:\n  - {topic: a, records: 5}\n" + moved},
	} {
		if diff := cmp.Diff(c.want, ask(t, yamlForm(c.typed)+"&at=0:7s").Text); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	file := filepath.Join(t.TempDir(), "mine.yaml")
	if err := os.WriteFile(file, []byte(small), 0o600); err != nil {
		t.Fatal(err)
	}
	crowd := small + "consumers:\n"
	for _, name := range "abcdefghijklm" {
		crowd += "  - {like: receiver, name: " + string(name) + "}\n"
	}
	traffic := func(fields string) string { return yamlForm("topics: {orders: 1}\ntraffic: [{" + fields + "}]") }
	for _, c := range []struct{ form, want string }{
		{"scenario=" + url.QueryEscape(file), "no built-in scenario"},
		{"scenario=%zz", "the link is damaged"},
		{"at=5:1s", "does not name one of the scenario's faults"},
		{"at=0:-1s", "negative"},
		{"at=0:3h", "10800 simulated seconds"},
		{"seed=x", "seed: "},
		{"set=batch.intervall=1s", "batch.interval"},
		{"consumer=receivr", `"receiver"`},
		{traffic("records: 20001"), "20001 records"},
		{traffic("records: 20, size: 1000000"), "20000000 bytes"},
		{traffic("records: 2, at: 1h, over: 2h"), "simulated seconds"},
		{yamlForm(small + "limit: 24h"), "simulated seconds"},
		{yamlForm(small + "faults: [{do: add-partitions, at: 1s, to: 65}]"), "65 partitions"},
		{yamlForm(small + "faults:\n" + strings.Repeat("  - {do: kill, at: 1s}\n", 21)), "21 faults"},
		{yamlForm(crowd), "13 consumers"},
		{yamlForm(small + strings.Repeat("# padding\n", 20_000)), "up to 128 KiB"},
	} {
		if w := post(newRunner(), c.form); w.Code/100 != 4 || !strings.Contains(w.Body.String(), c.want) {
			t.Errorf("%.80s: got %d %.200s, want %q", c.form, w.Code, w.Body, c.want)
		}
	}
}

func TestARunEndsAtItsDeadline(t *testing.T) {
	rn := newRunner()
	rn.deadline = 0
	if w := post(rn, ""); !strings.Contains(w.Body.String(), "takes more than") || len(rn.running)+len(rn.admitted) > 0 {
		t.Errorf("%d %.200s", w.Code, w.Body)
	}
}

func TestARunOfTooManyTicksIsInconclusive(t *testing.T) {
	r := ask(t, yamlForm("topics: {a: 1}\ntraffic: [{records: 1, at: 1h}]\nconfig: {batch.interval: 10ms}\nconsumers: [direct-store]"))
	if verdict := r.Run.Results[0].Verdict; verdict != check.Inconclusive {
		t.Errorf("got %s", verdict)
	}
}

func TestARoomIsServedAndACrowdIsToldToWait(t *testing.T) {
	rn := newRunner()
	var browsers sync.WaitGroup
	for range 25 {
		browsers.Go(func() {
			if w := post(rn, yamlForm(small)); w.Code != http.StatusOK {
				t.Errorf("%d %s", w.Code, w.Body)
			}
		})
	}
	browsers.Wait()
	for range cap(rn.admitted) {
		rn.admitted <- struct{}{}
	}
	if w := post(rn, ""); w.Code != http.StatusServiceUnavailable {
		t.Errorf("got %d with the queue full", w.Code)
	}
}

// BenchmarkRoom has 25 browsers drag the default scenario's crash at one moment.
func BenchmarkRoom(b *testing.B) {
	h := Handler()
	for b.Loop() {
		var browsers sync.WaitGroup
		for range 25 {
			browsers.Go(func() {
				w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "http://localhost/api/run", strings.NewReader("at=0:21s"))
				r.Header.Set("Accept-Encoding", "gzip")
				if h.ServeHTTP(w, r); w.Code != http.StatusOK {
					b.Error(w.Body)
				}
			})
		}
		browsers.Wait()
	}
}
