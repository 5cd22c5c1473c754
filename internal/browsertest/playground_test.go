package browsertest

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/offsetlab/offsetlab/internal/playground"
)

func openServed(t testing.TB, path string) tab {
	t.Helper()
	server := httptest.NewServer(playground.Handler())
	t.Cleanup(server.Close)
	return open(t, server.URL+"/", server.URL+path)
}

// timeOnAxis is the x of a time, once the page has a handle.
func (p tab) timeOnAxis(ms float64) float64 {
	p.Helper()
	p.shows(".handle", "s")
	x, _ := p.at(".rail", ms/eval[float64](p, `Number(document.querySelector(".handle").ariaValueMax)`))
	return x
}

func (p tab) retype(selector, text string) {
	p.Helper()
	p.click(selector)
	eval[chromedp.Void](p, "document.querySelector(%q).select()", selector)
	if _, err := chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text}); err != nil {
		p.Fatal(err)
	}
}

func (p tab) linkHas(text string) {
	p.Helper()
	p.until("decodeURIComponent(location.hash).includes(`"+text+"`)", "location.hash")
}

func TestDraggingTheCrashChangesEveryOutcomeAndTheLinkKeepsIt(t *testing.T) {
	p := openServed(t, "/")
	p.shows(row("receiver"), "15 lost")
	p.shows(row("receiver-wal"), "29 duplicated")

	early := p.timeOnAxis(3500)
	x, y := p.at(".handle", 0.5)
	p.mouseDown(x, y)
	p.mouseMove(early, y)
	p.shows(row("receiver-wal"), "lost", "WAL before checkpoint") // with the button still down
	p.shows(row("direct-manual"), "clean")
	p.mouseUp(early, y)
	p.shows(".moment", "kill the driver at 3.5s")

	p.press(".handle", kb.ArrowRight)
	p.linkHas("at=0:3.6s")
	before := eval[string](p, `document.querySelector(".rows").innerText`)
	p.do(chromedp.Reload())
	p.shows(".handle", "kill 3.6s")
	if after := eval[string](p, `document.querySelector(".rows").innerText`); after != before {
		t.Errorf("the link shows\n%s\nwant\n%s", after, before)
	}
	p.fitsAPhone()
}

func TestControlsChangeTheRunAndTheDownloadRepeatsIt(t *testing.T) {
	p := openServed(t, "/#scenario=kill-after-output&consumer=direct-store")
	p.shows(row("direct-store"), "25 duplicated")
	p.click(`#consumers [value="direct-manual"]`)
	p.shows(row("direct-manual"), "25 duplicated")
	p.click("#show-settings")
	p.retype(`[name="sink"]`, "upsert")
	p.press(`[name="sink"]`, kb.Enter)
	p.shows(row("direct-store"), "clean")
	p.click("#add")
	p.has(2, ".handle")

	s := load(t, p.download("#download", "kill-after-output.yaml"))
	if r := run(t, s); len(r.Results) != 2 || r.Results[1].Duplicated != 0 || len(s.Faults) != 2 {
		t.Errorf("the download is not what the page shows:\n%s", s.YAML())
	}
	p.click(".chip")
	p.shows(row("direct-store"), "duplicated")
	p.press("#scenario", "no-fault")
	p.shows("#about", "Nothing goes wrong")
	p.has(0, ".handle")
}

func TestTheEditorExplainsMistakesAndKeepsTextAsText(t *testing.T) {
	p := openServed(t, "/")
	p.shows(row("receiver"), "15 lost")
	p.click("#show-editor")
	p.retype("#yaml", "topics: {orders: 1}\ntraffix: \""+markup+"\"\n")
	p.shows(".error", "my-scenario.yaml:2:1", "traffic", "<script>")

	p.retype("#yaml", "about: \""+markup+"\"\ntopics: {orders: 1}\ntraffic: [{records: 7}]\nconfig: {ssl.key.password: hunter2}\n")
	p.shows("#about", markup)
	p.shows(row("structured"), "7 records")
	p.linkHas("yaml=")
	if link := eval[string](p, "location.href"); strings.Contains(link, "hunter2") {
		t.Errorf("the link holds a secret: %s", link)
	}
	p.do(chromedp.Reload())
	p.shows("#about", markup)
	p.shows("#yaml", "records: 7")
	p.ranNoMarkup()
}

func TestALessonHasLiveFiguresAndATaskToSolve(t *testing.T) {
	p := openServed(t, "/lessons/")
	p.click(`a[href="02-receivers.md"]`)
	p.do(chromedp.WaitVisible(chromedp.CSS("figure .handle")))
	p.shows("figure", "10 lost")
	p.shows("figure.in-full", "In memory")
	p.press("figure .handle", kb.End)
	p.shows("figure", "clean")
	p.has(1, `figure a[href*="at="]`)
	p.fitsAPhone()

	p.click("a.button")
	p.do(chromedp.WaitVisible(chromedp.CSS("#yaml")))
	p.shows(".status", "not met by receiver")
	p.retype("#yaml", strings.Replace(eval[string](p, `document.querySelector("#yaml").value`), "at: 30s", "at: 61s", 1))
	p.shows(".status", "The expectation is met")
}
