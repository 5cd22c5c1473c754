package browsertest

import (
	"io"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/offsetlab/offsetlab/sim/report/html"
	"github.com/offsetlab/offsetlab/sim/spec"
)

// painted calls done once the next frame is on the screen.
const painted = `requestAnimationFrame(() => setTimeout(done))`

// BenchmarkDrag times, by the page's clock, from a move of the mouse until all
// eight consumers have been run again and painted.
func BenchmarkDrag(b *testing.B) {
	p := openServed(b, "/")
	from := p.timeOnAxis(10_000)
	x, y := p.at(".handle", 0.5)
	p.has(8, ".rows .row")
	p.mouseDown(x, y)
	var times []float64
	for b.Loop() {
		eval[chromedp.Void](p, `void (window.took = new Promise(report => addEventListener("pointermove", move => {
			const done = () => report(performance.now() - move.timeStamp);
			new MutationObserver((_, observer) => { observer.disconnect(); %s; }).observe(document.querySelector(".rows"), {childList: true});
		}, {once: true, capture: true})))`, painted)
		p.mouseMove(from+float64(len(times)%50*7), y)
		times = append(times, eval[float64](p, "took"))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(times[len(times)*95/100], "p95-ms")
}

// BenchmarkMillionRecordPage times from the start of loading until the page is painted.
func BenchmarkMillionRecordPage(b *testing.B) {
	s := load(b, "driver-kill")
	s.Expect, s.Traffic[0].Records, s.Config = nil, 1_000_000, spec.Config{"record.cost": "10us", "auto.commit.interval.ms": "1000"}
	r, began := run(b, s), time.Now()
	address, size := save(b, func(w io.Writer) error { return html.Run(w, r) })
	writing := time.Since(began)
	p := open(b, address, address)
	var times []float64
	for b.Loop() {
		p.do(chromedp.Reload())
		times = append(times, eval[float64](p, `new Promise(done => %s).then(() => performance.now())`, painted))
		p.has(8, ".rows .row")
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2], "median-ms")
	b.ReportMetric(float64(size)/1000, "kB")
	b.ReportMetric(float64(writing.Milliseconds()), "write-ms")
}
