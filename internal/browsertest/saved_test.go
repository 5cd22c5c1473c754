package browsertest

import (
	"io"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/offsetlab/offsetlab/scenarios"
	"github.com/offsetlab/offsetlab/sim"
	"github.com/offsetlab/offsetlab/sim/check"
	"github.com/offsetlab/offsetlab/sim/history"
	"github.com/offsetlab/offsetlab/sim/report/html"
	"github.com/offsetlab/offsetlab/sim/spec"
)

func load(t testing.TB, nameOrPath string) *spec.Scenario {
	t.Helper()
	s, err := scenarios.Load(nameOrPath)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func run(t testing.TB, s *spec.Scenario, consumers ...string) *sim.Report {
	t.Helper()
	r, err := sim.Run(t.Context(), s, scenarios.Offered(), sim.Options{Consumers: consumers})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func openRun(t testing.TB, r *sim.Report) tab {
	t.Helper()
	return openSaved(t, func(w io.Writer) error { return html.Run(w, r) })
}

func TestARunShowsWhoLostWhatAndWhy(t *testing.T) {
	p := openRun(t, run(t, load(t, "driver-kill")))
	p.has(8, ".rows .row")
	p.shows(row("receiver"), "15 lost", "commit before output", "ZooKeeper held offset 37")
	p.shows(row("direct-atomic"), "clean")
	p.has(3, row("receiver")+".fate-lost")
	p.has(0, row("direct-atomic")+":is(.fate-lost, .exposed, .uncommitted)")
	p.has(3, ".chart .band")

	p.press(row("receiver-wal")+".who", kb.Enter)
	p.shows(".timeline", "driver", "executor-2", "receiver-1", "WAL sink ZooKeeper")
	p.click(".head button")
	p.has(8, ".detail")
	p.fitsAPhone()
}

func TestTheScrubberShowsWhatIsInMemoryAndWhatIsDurable(t *testing.T) {
	p := openRun(t, run(t, load(t, "blocks-in-log"), "receiver", "receiver-wal"))
	const second = ".detail + .detail "
	p.shows(".moment", "fault: kill", "not yet output 10 records", "sink 10 records", "ZooKeeper 20", "miss 10")
	p.shows(second+".moment", "WAL, not yet output 10 records", "miss nothing")

	p.press(".knob", kb.ArrowRight)
	p.shows(".moment", "the driver was killed", "not yet output 0 records", "sink 10 records")
	p.press(".knob", kb.PageUp)
	p.shows(".moment", "19s the driver started")

	x, y := p.at(".knob", 0.5)
	left, _ := p.at(".scrubber .plot", 0.07)
	p.mouseDown(x, y)
	p.mouseMove(left, y)
	p.shows(".moment", "not yet output 10 records", "sink 0 records")
	p.shows(second+".moment", "sink 0 records")
	p.mouseUp(left, y)
}

func TestARecordTellsItsStory(t *testing.T) {
	p := openRun(t, run(t, load(t, "driver-kill")))
	p.clickAt(row("direct-manual")+".strip", 0.255)
	p.shows(".story", "orders/0, offset 25 duplicated", "20.008s executor-1 output orders/0 24-31", "the driver was killed", "output orders/0 24-56")

	p.press(".records .strip", kb.PageUp)
	p.shows(".story", "orders/0, offset 32", "delivered")
	p.click(".story .told-output button")
	p.shows(".event", "output orders/0 24-56")
}

func TestACellOfTheComparisonOpensItsRun(t *testing.T) {
	var reports []*sim.Report
	for _, name := range []string{"no-fault", "driver-kill", "recreate-topic", "tutorial"} {
		reports = append(reports, run(t, load(t, name)))
	}
	p := openSaved(t, func(w io.Writer) error { return html.Compare(w, reports) })
	p.shows(".others", "tutorial", "demo01")
	p.click(`.cell[title="Open direct-auto in driver-kill"]`)
	p.shows(".detail", "direct-auto 25 duplicated")
	p.do(chromedp.Reload())
	p.shows(".detail", "direct-auto 25 duplicated")
	p.click(`a[href="#"]`)
	p.has(0, ".detail")
	p.fitsAPhone()
}

func TestEveryPageNamesAConsumerThatWasNotRun(t *testing.T) {
	s := load(t, "four-ranges")
	s.Consumers, s.Expect = []spec.Consumer{{Name: "receiver-wal"}, {Name: "direct-store"}}, nil
	options := sim.Options{Set: spec.Config{"checkpoint": "off"}}
	r, err := sim.Run(t.Context(), s, scenarios.Offered(), options)
	if err != nil {
		t.Fatal(err)
	}
	explored, err := sim.Explore(t.Context(), s, scenarios.Offered(), sim.ExploreOptions{Options: options})
	if err != nil {
		t.Fatal(err)
	}
	for _, page := range []func(io.Writer) error{
		func(w io.Writer) error { return html.Run(w, r) },
		func(w io.Writer) error { return html.Compare(w, []*sim.Report{r, r}) },
		func(w io.Writer) error { return html.Exploration(w, explored) },
	} {
		p := openSaved(t, page)
		p.shows(".not-run", "Not run: receiver-wal: ", "needs a checkpoint directory")
		p.has(1, ".not-run li")
		p.fitsAPhone()
	}
}

// Faults, transactions and recreated topics all give the drawing code odd shapes.
func TestEveryBuiltInScenarioIsDrawn(t *testing.T) {
	var reports []*sim.Report
	for _, entry := range scenarios.Catalogue() {
		s := load(t, entry.Name)
		if len(s.Consumers) == 0 {
			reports = append(reports, run(t, s, "receiver-wal", "direct-auto"))
		} else {
			reports = append(reports, run(t, s))
		}
	}
	p := openSaved(t, func(w io.Writer) error { return html.Compare(w, reports) })
	p.shows("h1", "Which consumer")
	for i, r := range reports {
		if odd := eval[string](p, `new Promise(done => {
			addEventListener("hashchange", () => {
				const page = document.querySelector(".run");
				done(page.querySelector(".chart") ? /.{40}(NaN|undefined|Infinity)/.exec(page.outerHTML)?.[0] ?? "" : "no chart");
			}, {once: true});
			location.hash = "run=%d";
		})`, i); odd != "" {
			t.Errorf("%s: %s", r.Scenario, odd)
		}
	}
}

func TestAnExplorationMapsItsCrashPoints(t *testing.T) {
	s := load(t, "four-ranges")
	s.About = markup
	r, err := sim.Explore(t.Context(), s, scenarios.Offered(), sim.ExploreOptions{Options: sim.Options{Consumers: []string{"direct-store"}}})
	if err != nil {
		t.Fatal(err)
	}
	result := r.Results[0]
	p := openSaved(t, func(w io.Writer) error { return html.Exploration(w, r) })
	p.shows(".explored", "direct-store at-least-once", result.Evidence())
	p.has(len(result.Points), ".plot .point")
	p.click(".plot .point-duplicates")
	p.shows(".caption", "duplicates", "the worst of")

	p.click(".explored h3 + details summary")
	p.shows(".explored .detail", "duplicated", result.Counterexamples[0].Cause)
	file := p.download(".explored details button", result.Counterexamples[0].Mechanism+".yaml")
	if again := run(t, load(t, file)); again.Results[0].Verdict != check.Duplicates {
		t.Errorf("the downloaded counterexample gives %s", again.Results[0].Verdict)
	}
	p.shows(".heading", markup)
	p.ranNoMarkup()
	p.fitsAPhone()

	r.Results[0].Points = nil // as for a user's consumer
	p = openSaved(t, func(w io.Writer) error { return html.Exploration(w, r) })
	p.has(len(result.Windows), ".tile")
	p.shows(".phases", "duplicates in", "clean in")
}

// A user's consumer has instances and real time, and its error can quote a payload.
func TestUsersConsumersAreDrawnAndTheirTextStaysText(t *testing.T) {
	partition := history.Partition{Topic: markup}
	ranges, ms := []history.Range{{Partition: partition, Until: 4}}, time.Millisecond
	h := &history.History{Streams: []history.Partition{partition}, Places: []history.Place{{Name: history.Kafka}}, Events: []history.Event{
		{Kind: history.Produce, IDs: []history.Span{{Until: 4}}, Ranges: ranges},
		{At: 3 * ms, Kind: history.Start, Actor: "instance-1"},
		{At: 41 * ms, Kind: history.Fetch, Actor: "instance-1", Ranges: ranges},
		{At: 43 * ms, Kind: history.Commit, Actor: "instance-1", Name: history.Kafka, Positions: []history.Position{{Partition: partition, Offset: 4}}},
		{At: 44 * ms, Kind: history.Output, Actor: "instance-1", IDs: []history.Span{{Until: 1}}},
		{At: 45 * ms, Kind: history.Exit, Actor: "instance-1", Name: history.Failed, Detail: "bad payload " + markup},
		{At: 60 * ms, Kind: history.Start, Actor: "instance-2"},
		{At: 90 * ms, Kind: history.End, Name: history.Drained},
	}}
	p := openRun(t, &sim.Report{Scenario: markup, About: markup, Results: []sim.Result{sim.Judge(markup, &spec.Scenario{}, h)}})
	p.shows(".heading", markup+" "+markup)
	p.shows(".who", markup, "3 lost")
	p.shows(".timeline", "instance-1", "instance-2", "sink Kafka", "0.05s")
	p.shows(".story", markup+"/0, offset 1", "bad payload "+markup)
	p.click(".story .told-commit button")
	p.shows(".moment", "not yet output 4 records", "miss 4")
	p.ranNoMarkup()
	p.fitsAPhone()
}
